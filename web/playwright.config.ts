import { defineConfig } from "@playwright/test";
import { executablePath } from "./scripts/chromium.js";

const PORT = 4183;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 40_000 },
  reporter: "list",
  use: {
    // A folder, to show that the site needs no host of its own.
    baseURL: `http://localhost:${PORT}/any/folder/`,
    actionTimeout: 40_000,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath },
  },
  webServer: {
    command: `vite preview --port ${PORT} --strictPort --base /any/folder/`,
    port: PORT,
  },
});

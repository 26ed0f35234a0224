import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work from any folder of any host.
  base: "./",
  worker: { format: "es" },
  server: { fs: { allow: [".", "../games"] } },
});

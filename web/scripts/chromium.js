import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser that `CHROMIUM` names, or else the system's, or else Playwright's own. */
export const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) =>
      (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
    )
    .find((path) => existsSync(path));

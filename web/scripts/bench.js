// Prints the page's table of docs/performance.md. It needs `npm run build` and `cargo build --release`.

import { chromium } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { preview } from "vite";
import { call, initSync } from "../generated/engine.js";
import { executablePath } from "./chromium.js";

const web = join(import.meta.dirname, "..");
const program = process.env.WHOWINS ?? join(web, "../target/release/whowins");
let hasMissed = false;

/** @type {(name: string, value: number, unit: string, most: number) => void} */
function row(name, value, unit, most) {
  hasMissed ||= value > most;
  console.log(`| ${name} | ${value.toFixed(2)}${unit} | ${most}${unit} |`);
}

/** The best of three runs, in seconds.
 * @type {(job: () => unknown) => Promise<number>} */
async function seconds(job) {
  let best = Infinity;
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await job();
    best = Math.min(best, performance.now() - start);
  }
  return best / 1000;
}

console.log("| case | measured | limit |\n|---|--:|--:|");
const files = readdirSync(join(web, "dist"), { recursive: true, withFileTypes: true }).filter(
  (each) => each.isFile(),
);
const bytes = files.map(
  (file) => gzipSync(readFileSync(join(file.parentPath, file.name)), { level: 9 }).length,
);
row("the site, with gzip", bytes.reduce((sum, size) => sum + size) / 1e6, " MB", 2.5);

const server = await preview({ root: web });
const browser = await chromium.launch({ executablePath });
const opening = await seconds(async () => {
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  for (const part of [".answer .badge", ".law > .report > .badge", ".legend"])
    await page.locator(part).waitFor();
  await page.close();
});
row("a first visit, until answer, law and table show", opening, " s", 2);
await browser.close();
await server.close();

Object.assign(globalThis, { host: { progress() {}, panicked: console.error } });
initSync({ module: readFileSync(join(web, "generated/engine_bg.wasm")) });
for (const game of [
  "games/piece",
  "games/wythoff",
  "games/fibonacci-nim",
  "web/src/examples/stairs",
]) {
  const path = join(web, "..", `${game}.game`);
  const question = { rules: readFileSync(path, "utf8"), options: {} };
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const native = await seconds(() => execFileSync(program, ["law", path, "-q"], { env }));
  const own = await seconds(() => call(JSON.stringify({ command: "law", question })));
  row(
    `law of ${game.split("/").at(-1)}, over the program's time on one thread`,
    own / native,
    "",
    3,
  );
}
process.exitCode = Number(hasMissed);

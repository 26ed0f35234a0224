// Compiles the engine to WebAssembly, and writes it with its loader into `generated/`.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const web = join(import.meta.dirname, "..");

/** @type {(program: string, ...words: string[]) => string} */
const run = (program, ...words) =>
  execFileSync(program, words, {
    cwd: web,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });

if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET).trim())) {
  console.error(`Rust cannot compile to WebAssembly yet. Run: rustup target add ${TARGET}`);
  process.exit(1);
}

const folder = process.env.CARGO_TARGET_DIR ?? join(web, "..", "target");
const module = join(folder, TARGET, "page", "whowins_web.wasm");
run("cargo", "build", "--locked", "-p", "whowins-web", "--profile", "page", "--target", TARGET);
run("cargo", "run", "--locked", "-p", "whowins-bindgen", "--profile", "tool", module, "generated");

// What a visitor does, in the tests' words.

import type { Locator, Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const editor = (page: Page): Locator => page.getByRole("textbox", { name: "Rules" });
export const field = (page: Page, name: string): Locator =>
  page.getByRole("textbox", { name, exact: true });
export const button = (page: Page, name: string): Locator =>
  page.getByRole("button", { name, exact: true });
export const answer = (page: Page): Locator => page.locator(".answer [data-value]");
export const tab = (page: Page, name: string): Promise<void> =>
  page.getByRole("tab", { name, exact: true }).click();

export async function pick(page: Page, example: string): Promise<void> {
  await page.getByLabel("Examples").selectOption(example);
}

export async function open(page: Page, example?: string): Promise<void> {
  await page.goto(".");
  if (example) await pick(page, example);
}

export async function write(page: Page, rules: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(rules);
}

/** What the program prints. It is the one that `WHOWINS` names, or else Cargo builds it. */
export function commandLine(...words: string[]): string {
  const [program, start] = process.env.WHOWINS
    ? [process.env.WHOWINS, []]
    : ["cargo", ["run", "-q", "--"]];
  return execFileSync(program, [...start, ...words], {
    cwd: join(import.meta.dirname, "../.."),
    encoding: "utf8",
  });
}

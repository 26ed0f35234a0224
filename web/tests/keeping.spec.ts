import { expect, test, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import released from "./released.json" with { type: "json" };
import { answer, button, editor, field, open, pick, tab, write } from "./visitor";

const RULES =
  "# <img src=x onerror=\"document.title='run'\"> ♟\nstate n\nmove n - t for t in [1, 2]";

async function typeOwn(page: Page): Promise<void> {
  await open(page);
  await write(page, RULES);
  await field(page, "n").fill("9");
}

async function expectOwn(page: Page): Promise<void> {
  await expect(editor(page)).toHaveText(RULES.replaceAll("\n", ""));
  await expect(answer(page)).toHaveAttribute("data-value", "lose");
}

test("a draft survives a reload, an example and another tab", async ({ page, context }) => {
  await typeOwn(page);
  const other = await context.newPage();
  await open(other);
  await write(other, "state other; move other - 1");
  await page.reload();
  await expectOwn(page);
  await pick(page, "nim");
  await page.getByLabel("Examples").focus();
  const draft = page.getByRole("option", { name: "<img src=x" });
  await page.getByLabel("Examples").selectOption((await draft.getAttribute("value")) ?? "");
  await expectOwn(page);
});

test("a link holds the rules and inputs, as text", async ({ page, browser }) => {
  await typeOwn(page);
  await button(page, "Share").click();
  const friend = await browser.newPage();
  await friend.goto(await field(page, "Link").inputValue());
  await expectOwn(friend);
  await expect(friend.locator("img[src=x]")).toHaveCount(0);
  await field(friend, "n").fill("10");
  await friend.reload();
  await expect(field(friend, "n")).toHaveValue("10");
  await friend.close();
});

test("a damaged or newer link says so, and the draft stays", async ({ page }) => {
  await typeOwn(page);
  const link = released.links[0] ?? "";
  const altered = link.slice(0, 40) + (link[40] === "A" ? "B" : "A") + link.slice(41);
  for (const [fragment, cause] of [
    [link.slice(0, -9), "damaged"],
    [altered, "damaged"],
    ["%", "damaged"],
    ["99.abc", "newer"],
  ]) {
    await page.goto(`./#${fragment}`);
    await expect(page.getByRole("alert")).toContainText(cause ?? "");
    await expectOwn(page);
    await button(page, "Close").click();
  }
});

test("rules are saved, and opened as people save them", async ({ page }) => {
  await typeOwn(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe(RULES);
  await pick(page, "nim");
  const buffer = Buffer.from(`\ufeff${RULES.replaceAll("\n", "\r\n")}`, "utf16le");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "mine.game", mimeType: "text/plain", buffer });
  await expect(editor(page)).toContainText("♟");
  await field(page, "n").fill("9");
  await expectOwn(page);
});

// `released.json` is only ever added to.
async function expectReleased(page: Page): Promise<void> {
  await expect(editor(page)).toHaveText(released.work.rules.replaceAll("\n", ""));
  await expect(answer(page)).toHaveAttribute("data-value", "3");
  await expect(field(page, "Range of n")).toHaveValue("0..30");
  await expect(page.locator(".guess .badge")).toHaveText("proved");
  await tab(page, "Code");
  await expect(page.locator(".listing pre")).toContainText("fn main");
  await tab(page, "Pattern races");
  await expect(page.locator(".odds th").first()).toHaveText("123");
}

for (const [at, link] of released.links.entries()) {
  test(`a link of format ${at + 1} opens whole`, async ({ page }) => {
    await page.goto(`./#${link}`);
    await expectReleased(page);
  });
}

for (const [at, stored] of released.drafts.entries()) {
  test(`a draft of format ${at + 1} opens whole`, async ({ page }) => {
    await page.addInitScript(([key = "", text = ""]) => localStorage.setItem(key, text), stored);
    await open(page);
    await expectReleased(page);
  });
}

import { expect, test } from "@playwright/test";
import { button, field, open, tab } from "./visitor";

test("a board is played by clicking, with a hint and undo", async ({ page }) => {
  await open(page, "domineering");
  await field(page, "board").fill("../../..");
  await tab(page, "Play");
  const board = page.getByRole("group", { name: "Board", exact: true });
  await button(page, "Hint").click();
  await expect(page.locator(".hint")).toContainText("You can win");
  await expect(board.locator(".hinted")).toHaveCount(2);
  // Two upright dominoes cover a middle cell, so it takes a second click.
  await board.getByLabel("row 1, column 0").click();
  await expect(board.locator(".picked")).toHaveCount(1);
  await board.getByLabel("row 0, column 0").click();
  await expect(page.locator(".log li")).toHaveCount(2);
  await button(page, "Undo").click();
  await expect(page.locator(".log li")).toHaveCount(0);
  await expect(board.locator(".piece-0")).toHaveCount(0);
  await board.getByLabel("row 0, column 1").press("Enter");
  await expect(page.locator(".log li")).toHaveCount(2);
  await board.locator(".open").first().click();
  await expect(page.locator(".verdict")).toContainText("You win");
});

test("other games are played from a list, and whowins can start", async ({ page }) => {
  await open(page, "bash");
  await field(page, "n").fill("6");
  await tab(page, "Play");
  await button(page, "Let whowins start").click();
  await expect(page.locator(".position")).toHaveText("n=4");
  await button(page, "to n=3").click();
  await expect(page.locator(".verdict")).toContainText("You lose");
});

test("among too many moves one is typed, and an illegal one changes nothing", async ({ page }) => {
  await open(page, "nim");
  await field(page, "n").fill("1000");
  await tab(page, "Play");
  await field(page, "The position after your move").fill("n=2000");
  await button(page, "Move").click();
  await expect(page.locator(".match .trouble")).toBeVisible();
  await field(page, "The position after your move").fill("n=0");
  await button(page, "Move").click();
  await expect(page.locator(".verdict")).toContainText("You win");
});

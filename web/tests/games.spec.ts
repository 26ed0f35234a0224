import { expect, test } from "@playwright/test";
import examples from "../../games/examples.json" with { type: "json" };
import { answer, commandLine, open, pick, tab } from "./visitor";

const kinds: Record<string, Record<string, Record<string, string>>> = examples;
const games = Object.values(kinds).flatMap((games) => Object.entries(games));

test("the menu has every built-in game", () => {
  test.setTimeout(0); // Cargo may have to build the program.
  const names = commandLine("games", "-q").trim().split("\n");
  expect(games.map(([name]) => name).sort()).toEqual(names.sort());
});

test("every built-in game has the command line's answer", async ({ page }) => {
  test.setTimeout(600_000);
  await open(page);
  for (const [name, inputs] of games) {
    const bindings = Object.entries(inputs).map(([name, value]) => `${name}=${value}`);
    await pick(page, name);
    await tab(page, "Pattern races");
    await expect(answer(page), name).toHaveAttribute(
      "data-value",
      commandLine("solve", name, ...bindings, "-q").trim(),
    );
  }
});

test("laws are those of the command line", async ({ page }) => {
  await open(page);
  for (const name of [
    "bash",
    "piece",
    "nim3",
    "misere-nim3",
    "fibonacci-nim",
    "empty-and-divide",
  ]) {
    await pick(page, name);
    const [status = "", claim = ""] = commandLine("law", name, "-q").split("\n");
    await expect(page.locator(".law .formula").first()).toHaveText(`claim ${claim}`);
    await expect(page.locator(".law > .report > .badge")).toHaveText(status);
  }
});

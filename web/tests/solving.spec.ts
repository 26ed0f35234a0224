import { expect, type Page, test } from "@playwright/test";
import { answer, button, editor, field, open, pick, tab, write } from "./visitor";

test("the first screen has a solved game, and nothing leaves the host", async ({
  page,
  baseURL,
}) => {
  const addresses: string[] = [];
  page.on("request", (request) => addresses.push(request.url()));
  await open(page);
  await expect(answer(page)).toHaveAttribute("data-value", "win");
  await expect(page.locator(".law")).toContainText("floor_phi");
  await expect(page.locator(".law > .report > .badge")).toHaveText("proved");
  await expect(page.getByLabel("Legend")).toContainText("lose");
  expect(
    addresses.filter(
      (address) => address.startsWith("http") && !address.startsWith(baseURL ?? "?"),
    ),
  ).toEqual([]);
});

test("the editor colours, completes, and underlines an error", async ({ page }) => {
  await open(page);
  await write(page, "state n # 😀\nmove '😀' - nn");
  await expect(page.locator(".tok-keyword")).toHaveText(["state", "move"]);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("nn");
  await expect(page.locator(".trouble")).toContainText("line 2, column 12");
  await expect(answer(page)).toHaveCount(0);
  await write(page, "state n\nmove n - 1 if ");
  await page.keyboard.type("is_pr");
  await page.getByRole("option", { name: "is_prime" }).click();
  await page.keyboard.type("(n)");
  await expect(editor(page)).toContainText("is_prime(n)");
  await expect(page.locator(".answer, [aria-label=Position]").first()).toContainText(
    "Give a value for n.",
  );
  await page.getByText("The language on one card").click();
  await expect(page.getByText("Chance picks.")).toBeVisible();
});

test("an old answer is never shown for new rules", async ({ page }) => {
  await open(page, "bash");
  await expect(answer(page)).toHaveAttribute("data-value", "win");
  await write(page, "param k >= 1\nstate n\nmove n - 1");
  expect(await page.locator("[data-value=win], .formula:has-text('k + 1')").count()).toBe(0);
  await expect(answer(page)).toHaveAttribute("data-value", "lose");
});

test("a grid is drawn, and a click changes the position", async ({ page }) => {
  await open(page, "domineering");
  await field(page, "height").fill("2");
  await field(page, "width").fill("2");
  await page.getByRole("combobox", { name: "Ask" }).selectOption("canonical");
  await expect(answer(page)).toHaveAttribute("data-value", "+-1");
  await expect(page.getByAltText("Thermograph")).toBeVisible();
  await button(page, "row 0, column 1: .").click();
  await expect(field(page, "board")).toHaveValue(".#/..");
  await expect(answer(page)).toHaveAttribute("data-value", "*");
});

test("pointing at the table shows a cell's moves, and a click or Enter asks about it", async ({
  page,
}) => {
  await open(page);
  await field(page, "Range of a").fill("0..9");
  await field(page, "Range of b").fill("0..9");
  const glass = page.locator(".glass");
  await expect(glass).toHaveAttribute("width", "440");
  await expect(page.locator(".panels text.row")).toHaveCount(10);
  const side = ((await glass.boundingBox())?.width ?? 0) / 10;
  const position = { x: 5.5 * side, y: 3.5 * side };
  await glass.hover({ position });
  await expect(page.locator(".pointed")).toContainText("a=3 b=5 is lose. 11 moves");
  await expect(page.locator(".target")).toHaveCount(11);
  await glass.click({ position });
  await expect(answer(page)).toHaveAttribute("data-value", "lose");
  await page.getByRole("application").press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(field(page, "b")).toHaveValue("6");
  await expect(answer(page)).toHaveAttribute("data-value", "win");
});

test("a guess is refuted with a counterexample, or proved", async ({ page }) => {
  await open(page, "bash");
  await field(page, "Your own guess").fill("lose iff n % k == 0");
  await page.keyboard.press("Enter");
  await expect(page.locator(".guess .badge")).toHaveText("refuted");
  await expect(page.locator(".guess")).toContainText("n=1");
  await field(page, "Your own guess").fill("lose iff n % 4 == 0");
  await page.getByLabel("only for k = 3").check();
  await button(page, "Check").click();
  await expect(page.locator(".guess .badge")).toHaveText("proved");
});

test("a conjecture looks unlike a proof", async ({ page }) => {
  await open(page, "euclid");
  await expect(page.locator(".law > .report > .badge")).toHaveText("conjectured");
  await expect(page.locator(".law .formula").first()).toHaveCSS("border-top-style", "dashed");
});

test("code is copied, and a judge's sample is run", async ({ page }) => {
  await open(page, "strings");
  await expect(page.locator(".listing pre")).toContainText("int main(");
  await tab(page, "Python");
  await expect(page.locator(".listing pre")).toContainText("def ");
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('"Alice"');
  await expect(page.getByLabel("Sample output")).toHaveText("Alice\nBob\nBob\n");
  await field(page, "Sample input").fill("2\n01\n012\n");
  await expect(page.locator(".sample .trouble")).toContainText("line 3");
});

test("a race has bars and a best reply", async ({ page }) => {
  await open(page);
  await tab(page, "Pattern races");
  await expect(page.getByRole("region", { name: "Race" }).getByRole("row")).toHaveText([
    "HHT25.00%1/4",
    "THH75.00%3/4",
  ]);
  await field(page, "Patterns").fill("HTH");
  await expect(
    page.getByRole("region", { name: "Best reply" }).getByRole("row").first(),
  ).toHaveText("HHT66.67%2/3");
  await field(page, "Patterns").fill("HXH");
  await expect(page.locator(".trouble").first()).toContainText("X");
});

async function stopHopelessSearch(page: Page): Promise<void> {
  await open(page, "domineering");
  await field(page, "height").fill("9");
  await field(page, "width").fill("9");
  await expect(page.locator(".answer .working")).toContainText("positions");
  await page.locator(".answer").getByRole("button", { name: "Stop" }).click();
  await expect(page.locator(".answer")).toContainText("Stopped.");
}

test("hopeless work can be stopped, and the page goes on", async ({ page }) => {
  await stopHopelessSearch(page);
  await pick(page, "grundys-game");
  await tab(page, "Pattern races");
  await field(page, "n").fill("1e18");
  await expect(page.locator(".answer .trouble")).toBeVisible();
  await field(page, "n").fill("4");
  await expect(answer(page)).toHaveAttribute("data-value", "lose");
});

test("a report that arrives just after Stop does not undo it", async ({ page }) => {
  // Each worker's last report is delivered again after any click, before the page can end the worker.
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(address: string | URL, options?: WorkerOptions) {
        super(address, options);
        let last: MessageEvent<object> | undefined;
        this.addEventListener("message", (event: MessageEvent<object>) => (last = event));
        addEventListener("click", () => {
          if (last && "progress" in last.data) this.onmessage?.(last);
        });
      }
    };
  });
  await stopHopelessSearch(page);
});

test("a worker that runs out of memory is reported and replaced", async ({ page }) => {
  // Each worker's memory fails to grow past 64 MiB, as on a small phone.
  await page.route("**/*.wasm", async (route) => {
    const body = await (await route.fetch()).body();
    const most = body.indexOf(
      Buffer.from([0x80, 0x80, 0x02]),
      body.indexOf(Buffer.from([0x05, 0x06, 0x01, 0x01])),
    );
    body.set([0x80, 0x88, 0x00], most);
    await route.fulfill({ body });
  });
  await open(page);
  await tab(page, "Pattern races");
  await write(page, "state n\nmove n - 1 if len(sorted([x * x % 7 for x in 0..n])) > 0");
  await field(page, "n").fill("9e6");
  await expect(page.locator(".answer .trouble")).toContainText("ran out of memory");
  await field(page, "n").fill("3");
  await expect(answer(page)).toHaveAttribute("data-value", "win");
});

test("no view is wider than a phone, in the dark", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, "piece");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 20, 27)");
  for (const [view, part] of Object.entries({
    "Table and law": ".law .formula",
    Code: ".listing",
    Play: ".turn",
    "Pattern races": ".odds",
  })) {
    await tab(page, view);
    await expect(page.locator(part).first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
  }
});

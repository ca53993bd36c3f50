import { expect } from "@playwright/test";
import { downloaded, drop, gridcast, open, ready, tab, test } from "./site.ts";

function wallsInTheCastle() {
  return JSON.parse(gridcast("info", "--json")).solid;
}

async function cell(page) {
  return (await page.locator("#legend-title").textContent()).match(/\d+/g).join();
}

async function counts(page) {
  const texts = await page.locator("#legend td").allTextContents();
  return texts.map((text) => Number(text.replaceAll(",", "")));
}

/** Each method's counts, in the legend's order. */
function nativeCounts(...words) {
  const [, ...rows] = gridcast("lab", ...words)
    .trim()
    .split("\n");
  return rows.map((row) => {
    const [, visits, cells, ...others] = row.split(",").map(Number);
    return [cells, visits, ...others.slice(0, 4)];
  });
}

async function solidCells(page) {
  await tab(page, "Your map");
  const level = await downloaded(page, "Download as a level");
  await tab(page, "Lab");
  return JSON.parse(gridcast("info", level, "--json")).solid;
}

test("the query follows the pointer, and every method counts as the program does", async ({ page }) => {
  await open(page, "view=lab");
  await expect.poll(() => cell(page)).toBe("3,11");
  await page.getByLabel("Radius").fill("9");
  await page.locator("#screen").hover({ position: { x: 420, y: 200 } });
  await expect.poll(() => cell(page)).not.toBe("3,11");
  const expected = nativeCounts("--radius=9", `--at=${await cell(page)}`);
  expect(expected).toHaveLength(6);
  for (const [index, row] of expected.entries()) {
    await page.getByLabel("Method").selectOption({ index });
    await expect.poll(() => counts(page)).toEqual(row);
  }
  await page.mouse.wheel(0, -200);
  await expect(page.getByLabel("Radius")).toHaveValue("11");
});

test("painted walls block, outlive a reload, are downloaded, and fall to a blast", async ({ page }) => {
  await open(page, "view=lab&method=5&radius=3");
  const screen = page.locator("#screen");
  await screen.focus();
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => cell(page)).toBe("4,11");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await counts(page))[0]).toBe(1);

  await page.reload();
  await ready(page);
  expect(await solidCells(page)).toBe(wallsInTheCastle() + 1);
  await screen.focus();
  await page.keyboard.press("ArrowRight");
  await expect.poll(async () => (await counts(page))[0]).toBe(1);
  await page.keyboard.press("KeyX");
  await expect.poll(() => counts(page)).toEqual(nativeCounts("--radius=3", "--at=4,11")[5]);

  await page.getByRole("button", { name: "Undo painting" }).click();
  expect(await solidCells(page)).toBe(wallsInTheCastle());
});

test("a drag paints every cell on its way", async ({ page }) => {
  await open(page, "view=lab");
  await drop(page, [["field.txt", `${".".repeat(30)}\n`.repeat(20)]]);
  await expect(page.locator("#messages")).toContainText("field.txt is open");
  await tab(page, "Lab");
  const columns = [];
  for (const x of [320, 500]) {
    const before = await cell(page);
    await page.mouse.move(x, 200);
    await expect.poll(() => cell(page)).not.toBe(before);
    columns.push(Number.parseInt(await cell(page), 10));
    await (columns.length === 1 ? page.mouse.down() : page.mouse.up());
  }
  expect(await solidCells(page)).toBe(columns[1] - columns[0] + 1);
  expect(columns[1] - columns[0]).toBeGreaterThan(4);
});

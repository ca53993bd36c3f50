import { expect } from "@playwright/test";
import {
  click,
  copied,
  differingBytes,
  downloaded,
  drop,
  expectMessage,
  expectReference,
  frames,
  gridcast,
  open,
  picture,
  query,
  ready,
  reload,
  saved,
  tab,
  test,
} from "./site.ts";

const FIELD = `${".".repeat(30)}\n`.repeat(20);
const HOUSE = `version = 3
start = [1.5, 1.5, 0]
grid = '''\n#######\n#,,#,,#\n#######\n'''
[legend]
"." = { floor = "builtin:grass", ceiling = "sky" }
"#" = { shape = "block", walls = "builtin:stone" }
"," = { floor = "builtin:carpet", ceiling = "builtin:beams" }
"D" = { like = ",", shape = "door", walls = "builtin:door" }
[[floors]]
height = 1.125
grid = ''
`;

function wallsInTheCastle() {
  return JSON.parse(gridcast("info", "--json")).solid;
}

async function openInLab(page, name, text, settings = "") {
  await open(page, settings);
  await drop(page, [[name, text]]);
  await expectMessage(page, `${name} is open`);
  await tab(page, "Lab");
}

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
  }
}

async function counts(page) {
  await frames(page);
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
  await expect.poll(() => query(page)).toBe("3,11");
  await page.getByLabel("Radius").fill("9");
  await page.locator("#screen").hover({ position: { x: 420, y: 200 } });
  await expect.poll(() => query(page)).not.toBe("3,11");
  const expected = nativeCounts("--radius=9", `--at=${await query(page)}`);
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
  await expect.poll(() => query(page)).toBe("4,11");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await counts(page))[0]).toBe(1);

  await reload(page);
  expect(await solidCells(page)).toBe(wallsInTheCastle() + 1);
  expect(await query(page)).toBe("4,11");
  expect((await counts(page))[0]).toBe(1);
  await page.keyboard.press("KeyX");
  await page.getByLabel("Radius").fill("4");
  await expect.poll(() => counts(page)).toEqual(nativeCounts("--radius=4", "--at=4,11")[5]);

  await click(page, "Clear the painting");
  expect(await solidCells(page)).toBe(wallsInTheCastle());
});

test("a drag paints every cell on its way", async ({ page }) => {
  await openInLab(page, "field.txt", FIELD);
  const columns = [];
  for (const x of [320, 500]) {
    const before = await query(page);
    await page.mouse.move(x, 200);
    await expect.poll(() => query(page)).not.toBe(before);
    columns.push(Number.parseInt(await query(page), 10));
    await (columns.length === 1 ? page.mouse.down() : page.mouse.up());
  }
  expect(await solidCells(page)).toBe(columns[1] - columns[0] + 1);
  expect(columns[1] - columns[0]).toBeGreaterThan(4);
});

test("a blast is drawn, and breaks a painted wall only if its force beats the resistance", async ({ page }) => {
  const blastCounts = async () => {
    await expect(page.locator("#legend th").nth(1)).toContainText(/Walls (broken|that would break)/);
    return counts(page);
  };
  await openInLab(page, "field.txt", `P${FIELD.slice(1)}`, "radius=6");
  await press(page, "ArrowRight", "ArrowRight", "ArrowDown", "Enter", "ArrowRight");
  const before = await picture(page);
  await page.getByLabel("Resistance").fill("20");
  await page.getByLabel("Show").selectOption("Sight");
  await press(page, "KeyX");
  const [reached, ...others] = await blastCounts();
  expect(differingBytes(await picture(page), before)).toBeGreaterThan(10_000);
  const level = saved("wall.txt", `${FIELD.slice(0, 33)}#${FIELD.slice(34)}`);
  const native = gridcast(
    "blast",
    level,
    "--wall-symbols=#",
    "--at=3,1",
    "--radius=6",
    "--force=10",
    "--resistance=20",
  );
  expect(reached + 1).toBe(native.trim().split("\n").length - 1);
  expect(others.slice(0, 2)).toEqual([0, 1]);
  expect(others[2]).toBeGreaterThan(0);

  await page.getByLabel("Blast’s force").fill("30");
  expect((await blastCounts()).slice(1, 3)).toEqual([1, 0]);
  await page.getByLabel("Unbreakable").check();
  expect((await blastCounts()).slice(1, 3)).toEqual([0, 1]);
  await reload(page);
  await expect(page.getByLabel("Unbreakable")).toBeChecked();
  await page.getByLabel("Unbreakable").uncheck();
  await page.getByLabel("Resistance").fill("5");
  await press(page, "KeyX");
  await page.getByLabel("Blast’s force").fill("31");
  expect((await blastCounts()).slice(1, 3)).toEqual([0, 0]);
  await click(page, "Undo");
  expect((await blastCounts()).slice(1, 3)).toEqual([1, 0]);
  await press(page, "KeyX");
  await click(page, "Mend broken walls");
  expect((await blastCounts()).slice(1, 3)).toEqual([1, 0]);
});

test("the query stays for the controls, a new radius and a link, and can be pinned", async ({ page, context }) => {
  await openInLab(page, "field.txt", `${".".repeat(300)}\n`.repeat(300));
  await page.mouse.move(150, 200);
  const meant = await query(page);
  await page.waitForTimeout(400);
  // One task, so that the mouse rests nowhere on its way even on a slow machine.
  await page.locator("#screen").evaluate((screen) => {
    const moves = [200, 300, 400, 500].map((clientX) => new PointerEvent("pointermove", { clientX, clientY: 210 }));
    for (const event of [...moves, new PointerEvent("pointerleave")]) {
      screen.dispatchEvent(event);
    }
  });
  expect(await query(page)).toBe(meant);
  await page.getByLabel("Radius").fill("100");
  expect(await query(page)).toBe(meant);
  const link = await copied(page, "Copy link");

  await page.getByLabel("A press").selectOption("Pins the dot");
  await page.mouse.click(300, 300);
  const pinned = await query(page);
  await page.mouse.move(100, 100);
  expect([await query(page), pinned === meant]).toEqual([pinned, false]);
  await page.getByLabel("Pin the dot").uncheck();
  await page.mouse.move(100, 100);
  expect(await query(page)).not.toBe(pinned);

  const visitor = await context.newPage();
  await visitor.goto(link);
  await ready(visitor);
  await visitor.mouse.move(400, 400);
  expect(await query(visitor)).toBe(meant);
});

test("the query follows a player who has moved, unless it is pinned, and keeps out of the wall they stand on", async ({
  page,
}) => {
  const queryAt = async (place) => {
    await tab(page, "Walk");
    await page.getByLabel("Go to").selectOption(place);
    await tab(page, "Lab");
    return query(page);
  };
  await open(page, "view=lab");
  await press(page, "ArrowRight");
  expect(await queryAt("The terrace")).toMatch(/^43,1[3-5]$/);
  await press(page, "ArrowRight", "KeyP");
  const pinned = await query(page);
  expect(await queryAt("The chapel")).toBe(pinned);
});

test("a blast can be undone, but is no painting to clear", async ({ page }) => {
  await open(page, "view=lab&query=9_2");
  await press(page, "KeyX");
  await expect(page.getByRole("button", { name: "Undo" })).toBeEnabled();
  await expect(page.getByRole("button", { name: "Clear the painting" })).toBeDisabled();
  await press(page, "Enter");
  await expect(page.getByRole("button", { name: "Clear the painting" })).toBeEnabled();
});

test("an erased wall leaves its neighbours' floor, and a click in the margin does nothing", async ({ page }) => {
  await openInLab(page, "house.toml", HOUSE);
  await page.mouse.click(300, 110);
  await page.mouse.click(300, 110, { button: "right" });
  await frames(page);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await expect(page.locator("#legend th").first()).toContainText("Cells reached");
  await press(page, "ArrowRight", "ArrowRight", "Enter");
  await tab(page, "Walk");
  expectReference(await picture(page), saved("erased.toml", HOUSE.replace("#,,#,,#", "#,,,,,#")));
});

test("the legend paints on any floor as typing would, with undo and redo", async ({ page }) => {
  const expectLevel = async (text) => {
    await tab(page, "Your map");
    expectReference(await picture(page), saved("typed.toml", text));
    const level = await downloaded(page, "Download as a level");
    expect(gridcast("sight", level, "--floor=1", "--at=1,1", "--radius=9")).toBe(
      gridcast("sight", saved("typed.toml", text), "--floor=1", "--at=1,1", "--radius=9"),
    );
    await tab(page, "Lab");
  };
  const withDoor = HOUSE.replace("#,,#,,#", "#,,D,,#");
  const withBoth = withDoor.replace("grid = ''\n", "grid = '''\n\n   #\n'''\n");
  await openInLab(page, "house.toml", HOUSE);
  await page.locator("#brushes summary").click();
  await page.getByLabel("“D”: door").click();
  await press(page, "ArrowRight", "ArrowRight", "Enter");
  await page.getByLabel("Floor", { exact: true }).selectOption({ index: 2 });
  await page.getByLabel("“#”: wall, stone").click();
  await press(page, "Enter");
  await expectLevel(withBoth);

  await reload(page);
  await press(page, "Control+z");
  await expectLevel(withDoor);
  await click(page, "Undo");
  await expectLevel(HOUSE);
  await click(page, "Redo");
  await press(page, "Control+y");
  await expectLevel(withBoth);

  // New entries renumber the tiles, and a key may be missing for a while.
  await tab(page, "Your map");
  await page.getByLabel("The map's text").fill(HOUSE.replace('"D" =', '"E" ='));
  await expect(page.locator("#messages .caution")).toContainText("“D” is hidden");
  await page.getByLabel("The map's text").fill(HOUSE.replace('"#" =', '"A" = {}\n"#" ='));
  await tab(page, "Lab");
  await expectLevel(withBoth);
});

test("the page stays alive at the largest radius, and counts as the program does", async ({ page }) => {
  const map = `${".".repeat(1030)}\n`.repeat(1030);
  await openInLab(page, "plain.txt", map, "method=0&radius=1");
  await page.evaluate(() => location.assign("#query=515_515"));
  await page.getByLabel("Radius").fill("512");
  await expect(page.locator("#legend-title")).toContainText(/Working: [1-9]\d?% done/);
  await page.getByLabel("Method").selectOption("gridcast's tree");
  await expect(page.locator("#legend-title")).toHaveText("From cell 515, 515");
  const native = nativeCounts(saved("plain.txt", map), "--radius=512", "--at=515,515", "--method=tree");
  expect([await counts(page)]).toEqual(native);
});

test("each count and method has a line on what it means", async ({ page }) => {
  await open(page, "view=lab");
  await expect(page.locator("#legend small")).toHaveText(Array(6).fill(/\w+ \w+.*\.$/));
  const descriptions = new Set();
  for (let index = 0; index < 6; index++) {
    await page.getByLabel("Method").selectOption({ index });
    await frames(page);
    descriptions.add(await page.locator("#method-description").textContent());
  }
  expect(descriptions.size).toBe(6);
});

// The map's text, and its messages.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  CHECKOUT,
  click,
  downloaded,
  drop,
  expectMessage,
  expectReference,
  open,
  picture,
  pose,
  ROOM,
  reload,
  samples,
  saved,
  tab,
  test,
} from "./site.ts";

const BROKEN = "version = 1\ngrid = '''\n#.#\n'''\nstart = [1.5, oops]\n[legend]\n'.' = {}\n'#' = { shape = 'block' }";

function selection(page) {
  return page.locator("#text").evaluate((text) => text.value.slice(text.selectionStart, text.selectionEnd));
}

test("each starter opens with no warning, as the program draws it", async ({ page }) => {
  await open(page, "view=map");
  for (const title of ["Floors", "Slopes", "Light", "Mirrors"]) {
    const name = `${title.toLowerCase()}.toml`;
    const path = join(CHECKOUT, "assets/levels", name);
    await click(page, title);
    await expect(page.locator("#messages > *")).toHaveText([new RegExp(`${name} is open`)]);
    await expect(page.getByLabel("The map's text")).toHaveValue(readFileSync(path, "utf8"));
    // The program's picture would lack the player's reflection.
    if (title !== "Mirrors") {
      expectReference(await picture(page), path);
    }
  }
});

test("a broken file shows its line and leaves the last good level up @both", async ({ page }) => {
  await open(page);
  await drop(page, [["bad.toml", BROKEN]]);
  await expect(page.locator("#messages .bad")).toContainText("bad.toml: line 5");
  await expect(page.locator("#line-numbers mark")).toHaveText("5");
  expectReference(await picture(page));
  await page.locator("#messages .bad").click();
  await page.keyboard.press("Delete");
  await expectMessage(page, "bad.toml is open: 3×1");

  await drop(page, [["cut.zip", "PK\x03\x04"]]);
  await expect(page.locator("#notice")).toContainText("cut.zip");
  await drop(page, [["noise.bin", Buffer.from([0, 1, 2, 255, 0, 7])]]);
  await expect(page.locator("#messages .bad")).toContainText("noise.bin");
  await expectMessage(page, "last good bad.toml");
});

test("messages have room, and a click on one goes to its line, in whichever file that is", async ({ page }) => {
  const entries = [..."abcdef"].map((key) => `${key} = { shape = 'block', door_speed = 2 }`);
  await open(page);
  await drop(page, [["idle.toml", `version = 3\ngrid = '.abcdef'\n[legend]\n${entries.join("\n")}`]]);
  const warnings = page.locator("#messages .caution");
  await expect(warnings).toHaveCount(entries.length);
  expect(await page.locator("#messages").evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  await warnings.nth(4).click();
  expect(await selection(page)).toBe(entries[4]);

  const [[, tileset]] = samples("sheet.tsj");
  await drop(page, [...samples("keep.tmx", "sheet.png", "coin.tx"), ["sheet.tsj", `\noops\n${tileset}`]]);
  await page.locator("#messages .bad", { hasText: "sheet.tsj: line 2" }).click();
  expect(await selection(page)).toBe("oops");
  await page.keyboard.press("Delete");
  await expectMessage(page, "keep.tmx is open");
  await click(page, "Back to the map");
  await expect(page.getByLabel("The map's text")).toHaveValue(/<map/);
});

test("typing changes the view, and outlives a reload even when it is wrong @both", async ({ page }) => {
  await open(page, "view=map&fov=80");
  await click(page, "New grid");
  const text = page.getByLabel("The map's text");
  await text.fill(ROOM);
  await expectMessage(page, "7×5");
  const camera = [saved("room.txt", ROOM), "--fov=80"];
  expectReference(await picture(page), ...camera);

  await text.fill("");
  await expect(page.locator("#messages .bad")).toContainText("empty");
  await reload(page);
  await expect(text).toHaveValue("");
  await expect(page.locator("#messages .bad")).toContainText("empty");
  expectReference(await picture(page), ...camera);
  expectReference(await picture(page), await downloaded(page, "Download as a level"), ...camera.slice(1));
});

test("a player who is walled in by typing or painting, or left off the map, steps aside", async ({ page }) => {
  const hall = (row) => `#########\n${row}\n#########`;
  await open(page);
  await drop(page, [["hall.txt", hall("#P......#")]]);
  await expectMessage(page, "hall.txt is open");
  await page.evaluate(() => location.assign("#pose=6.3_1.5_180_0"));
  await expect.poll(() => pose(page)).toEqual([6.3, 1.5, 180, 0, 0]);
  await page.getByLabel("The map's text").fill(hall("#P....###"));
  expect(await pose(page)).toEqual([5.5, 1.5, 180, 0, 0]);
  await page.getByLabel("The map's text").fill("#####\n#P..#\n#####");
  expect(await pose(page)).toEqual([3.5, 1.5, 180, 0, 0]);
  await tab(page, "Lab");
  await page.keyboard.press("Enter");
  expect(await pose(page)).toEqual([2.5, 1.5, 180, 0, 0]);
});

test("a download never starts in a painted wall, and an edit leaves the player on their lift", async ({ page }) => {
  await open(page, "view=map");
  await click(page, "New grid");
  await tab(page, "Lab");
  await page.keyboard.press("Enter");
  await tab(page, "Your map");
  expectReference(await picture(page), await downloaded(page, "Download as a level"));

  await click(page, "Floors");
  await page.evaluate(() => location.assign("#pose=8.5_2.5_90_0"));
  await expect.poll(() => pose(page)).toEqual([8.5, 2.5, 90, 0, 0]);
  await page.keyboard.press("KeyE");
  await expect.poll(async () => (await pose(page))[4]).toBe(1.125);
  await page.getByLabel("The map's text").press("#");
  expect(await pose(page)).toEqual([8.5, 2.5, 90, 0, 1.125]);
});

test("names and messages from a map stay text", async ({ page }) => {
  const markup = '<img src=x onerror="alert(1)">';
  await open(page);
  await drop(page, [[`${markup}.toml`, `version = 1\ngrid = "#."\n'${markup}' = 1`]]);
  await expect(page.locator("#messages .bad")).toContainText(`${markup}.toml`);
  const named = `version = 3\ngrid = '.'\nobjects = [{ class = 'place', at = [0.5, 0.5], name = '${markup}' }]
    [legend]\n'.' = { name = '${markup}' }`;
  await drop(page, [[`${markup}2.toml`, named]]);
  await expect(page.locator("#messages .good")).toContainText(`${markup}2.toml`);
  await expect(page.locator("#place option").last()).toHaveText(markup);
  await tab(page, "Lab");
  await page.locator("#brushes summary").click();
  await page.getByLabel(markup).click();
  await expect(page.locator("#brush-name")).toContainText(markup);
  await expect(page.locator("main img")).toHaveCount(0);
});

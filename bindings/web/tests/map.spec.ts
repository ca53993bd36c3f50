import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { copied, downloaded, drop, expectReference, open, picture, pose, ready, SAMPLES, tab, test } from "./site.ts";

const ROOM = "#######\n#.....#\n#P..#.#\n#.....#\n#######\n";
const BROKEN = "version = 1\ngrid = '''\n#.#\n'''\nstart = [1.5, oops]\n[legend]\n'.' = {}\n'#' = { shape = 'block' }";

function samples(...names) {
  return names.map((name) => [name, readFileSync(join(SAMPLES, name))]);
}

function saved(name, contents) {
  const path = test.info().outputPath(name);
  writeFileSync(path, contents);
  return path;
}

test("a dropped Tiled map is drawn with its tileset @both", async ({ page }) => {
  await open(page);
  await drop(page, samples("sheet.png", "sheet.tsj", "coin.tx", "keep.tmx"));
  await expect(page.locator("#messages")).toContainText("keep.tmx is open");
  expectReference(await picture(page), join(SAMPLES, "keep.tmx"));
});

test("a missing texture is named, and can be dropped later", async ({ page }) => {
  await open(page);
  await drop(page, samples("sheet.tsj", "coin.tx", "keep.tmx"));
  await expect(page.locator("#messages")).toContainText("sheet.png");
  await drop(page, samples("sheet.png"));
  await expect(page.locator("#messages")).not.toContainText("sheet.png");
  expectReference(await picture(page), join(SAMPLES, "keep.tmx"));
});

test("a folder opens, and each kind of map in it is the program's", async ({ page }) => {
  await open(page, "view=map");
  await page.locator("#folder").setInputFiles(SAMPLES);
  const maps = ["cellar.map", "cellar.png", "cellar.txt", "keep.ldtk", "keep.tmj", "office.yaml", "scene.cub"];
  for (const name of maps) {
    await page.getByLabel("Map", { exact: true }).selectOption(`fixtures/${name}`);
    await expect(page.locator("#messages")).toContainText(`${name} is open`);
    expectReference(await picture(page), join(SAMPLES, name), `--pose=${(await pose(page)).slice(0, 3)}`);
  }
});

test("a level with its own textures is downloaded as a zip, which opens again", async ({ page }) => {
  await open(page, "view=map");
  await page.locator("#files").setInputFiles(["scene.cub", "wall.xpm", "sheet.png"].map((name) => join(SAMPLES, name)));
  await expect(page.locator("#messages")).toContainText("scene.cub is open");
  await page.locator("#files").setInputFiles(await downloaded(page, "Download as a level"));
  await expect(page.locator("#messages")).toContainText("level.toml is open");
  expectReference(await picture(page), join(SAMPLES, "scene.cub"));
});

test("one loose file never stands in for two of its name", async ({ page }) => {
  const level = `version = 1\ngrid = "a.b"\n[legend]\n"." = {}
    a = { shape = "block", walls = "one/sheet.png" }\nb = { shape = "block", walls = "two/sheet.png" }`;
  await open(page);
  await drop(page, [["level.toml", level], ...samples("sheet.png")]);
  await expect(page.locator("#messages .caution")).toHaveText([/(one|two)\/sheet\.png/]);
});

test("a broken file shows its line and leaves the last good level up @both", async ({ page }) => {
  await open(page);
  await drop(page, [["bad.toml", BROKEN]]);
  await expect(page.locator("#messages .bad")).toContainText("bad.toml: line 5");
  await expect(page.locator("#line-numbers mark")).toHaveText("5");
  expectReference(await picture(page));
  await page.getByRole("button", { name: "Go to line 5" }).click();
  await page.keyboard.press("Delete");
  await expect(page.locator("#messages")).toContainText("bad.toml is open: 3×1");

  await drop(page, [["cut.zip", "PK\x03\x04"]]);
  await expect(page.locator("#notice")).toContainText("cut.zip");
  await drop(page, [["noise.bin", Buffer.from([0, 1, 2, 255, 0, 7])]]);
  await expect(page.locator("#messages .bad")).toContainText("noise.bin");
  await expect(page.locator("#messages")).toContainText("last good bad.toml");
});

test("typing changes the view, and outlives a reload even when it is wrong @both", async ({ page }) => {
  await open(page, "view=map&fov=80");
  await page.getByRole("button", { name: "New grid" }).click();
  const text = page.getByLabel("The map's text");
  await text.fill(ROOM);
  await expect(page.locator("#messages")).toContainText("7×5");
  const camera = [saved("room.txt", ROOM), "--fov=80"];
  expectReference(await picture(page), ...camera);

  await text.fill("");
  await expect(page.locator("#messages .bad")).toContainText("empty");
  await page.reload();
  await ready(page);
  await expect(text).toHaveValue("");
  await expect(page.locator("#messages .bad")).toContainText("empty");
  expectReference(await picture(page), ...camera);
  expectReference(await picture(page), await downloaded(page, "Download as a level"), ...camera.slice(1));
});

test("a link restores the pose, the settings and the map, and spares the visitor's own edits @both", async ({
  page,
}) => {
  await open(page, "view=map&fov=95&shading=0&minimap=2&radius=7");
  await drop(page, [["room.txt", ROOM]]);
  await expect(page.locator("#messages")).toContainText("room.txt is open");
  await page.evaluate(() => location.assign("#pose=2.25_1.75_33_0"));
  await expect.poll(() => pose(page)).toEqual([2.25, 1.75, 33, 0, 0]);
  const link = await copied(page, "Copy link");

  await page.getByRole("button", { name: "New grid" }).click();
  await page.getByLabel("The map's text").fill("###\n#P#\n###");
  await page.evaluate(() => location.assign("#fov=50&shading=1&minimap=0&radius=20&view=walk"));
  await expect(page.getByLabel("Field of view")).toHaveValue("50");
  await page.goto("about:blank");
  await page.goto(link);
  await ready(page);
  const camera = ["--pose=2.25,1.75,33", "--fov=95", "--no-depth-shading"];
  expectReference(await picture(page), saved("room.txt", ROOM), ...camera);
  expect(await copied(page, "Copy link")).toBe(link);
  await expect(page.getByLabel("Earlier edits")).toContainText("grid.txt");
  await page.getByRole("button", { name: "Bring back" }).click();
  await expect(page.getByLabel("The map's text")).toHaveValue("###\n#P#\n###");
});

test("a damaged link says so, and nonsense in it is passed over", async ({ page }) => {
  await open(page, "map=eJxLy&fov=wide&scale=1e99&radius=-4&pose=NaN_1_2_3&view=cellar");
  await expect(page.locator("#notice")).toContainText("damaged");
  await expect(page.getByLabel("Field of view")).toHaveValue("66");
  expect(await pose(page)).toEqual([3.2, 11.5, 0, 0, 0]);
});

test("names and messages from a map stay text", async ({ page }) => {
  const markup = '<img src=x onerror="alert(1)">';
  await open(page);
  await drop(page, [[`${markup}.toml`, `version = 1\ngrid = "#."\n'${markup}' = 1`]]);
  await expect(page.locator("#messages .bad")).toContainText(`${markup}.toml`);
  await drop(page, [[`${markup}.txt`, ROOM]]);
  await expect(page.locator("#messages .good")).toContainText(`${markup}.txt`);
  await tab(page, "Lab");
  await expect(page.locator("main img")).toHaveCount(0);
});

test("edits outlive another tab, broken files and other edited maps", async ({ page, context }) => {
  const edit = async (page, text) => {
    await page.getByRole("button", { name: "New grid" }).click();
    await page.getByLabel("The map's text").fill(text);
    await expect(page.locator("#messages")).toContainText(`${text.indexOf("\n")}×3`);
  };
  const texts = ["###\n#P#\n###", "####\n#P.#\n####", "#####\n#P..#\n#####"];
  await open(page, "view=map");
  await edit(page, texts[0]);
  const other = await context.newPage();
  await open(other, "view=map");
  await edit(other, texts[1]);
  await other.close();
  await page.reload();
  await ready(page);
  await expect(page.getByLabel("The map's text")).toHaveValue(texts[0]);
  await drop(page, [["bad.tmx", "<map"]]);
  await expect(page.locator("#messages .bad")).toContainText("bad.tmx");
  await edit(page, texts[2]);
  await page.getByRole("button", { name: "Built-in level" }).click();
  await expect(page.locator("#earlier-list option")).toHaveCount(3);
  await page.getByLabel("Earlier edits").selectOption({ index: 2 });
  await page.getByRole("button", { name: "Bring back" }).click();
  await expect(page.getByLabel("The map's text")).toHaveValue(texts[0]);
});

test("each map of a set keeps its painting, and the first that opens is chosen", async ({ page }) => {
  await open(page);
  await drop(page, [
    ["a.txt", ""],
    ["b.txt", ROOM],
    ["c.txt", ROOM],
  ]);
  await expect(page.locator("#messages")).toContainText("b.txt is open");
  await tab(page, "Lab");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await tab(page, "Your map");
  await page.getByLabel("Map", { exact: true }).selectOption("c.txt");
  await expect(page.locator("#messages p")).toHaveText([/c.txt is open/]);
  await page.getByLabel("Map", { exact: true }).selectOption("b.txt");
  await expect(page.locator("#messages p")).toHaveText([/b.txt is open/, /painted.*: 1/]);
});

test("a texture renews the map's own, unless another map comes with it", async ({ page }) => {
  const [[, keep]] = samples("keep.tmx");
  await open(page);
  await drop(page, [["one.tmx", keep], ...samples("sheet.tsj", "coin.tx")]);
  await expect(page.locator("#messages")).toContainText("one.tmx");
  await drop(page, [["two.tmx", keep], ["sheet.png", "not a picture"], ...samples("sheet.tsj", "coin.tx")]);
  await expect(page.locator("#messages")).toContainText(/two.tmx.*sheet.png/);
  await drop(page, samples("sheet.png"));
  await expect(page.locator("#messages")).not.toContainText("sheet.png");
  expectReference(await picture(page), join(SAMPLES, "keep.tmx"));
});

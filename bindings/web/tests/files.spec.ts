// Files that come into the page, and leave it.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import {
  click,
  downloaded,
  drop,
  expectMessage,
  expectReference,
  gridcast,
  open,
  picture,
  pose,
  ROOM,
  SAMPLES,
  samples,
  saved,
  tab,
  test,
} from "./site.ts";

const KEEP = join(SAMPLES, "keep.tmx");
const TILESET = samples("sheet.png", "sheet.tsj", "coin.tx");
const CARGO = "[package]\nname = 'game'\nversion = '0.1.0'\n\n[dependencies]\ngridcast = '0.1'\n";

/** Python's packer leaves the names as they are given. */
function zip(files) {
  const script = `import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as archive:
    for name, path in zip(sys.argv[2::2], sys.argv[3::2]): archive.writestr(name, open(path, "rb").read())`;
  const path = test.info().outputPath("project.zip");
  execFileSync("python3", [
    "-c",
    script,
    path,
    ...files.flatMap(([name, bytes]) => [name, saved(`parts/${name}`, bytes)]),
  ]);
  return path;
}

test("a dropped Tiled map is drawn with its tileset @both", async ({ page }) => {
  await open(page);
  await drop(page, [...TILESET, ...samples("keep.tmx")]);
  await expectMessage(page, "keep.tmx is open");
  expectReference(await picture(page), KEEP);
});

test("a missing texture is named, and can be dropped later", async ({ page }) => {
  await open(page);
  await drop(page, samples("sheet.tsj", "coin.tx", "keep.tmx"));
  await expectMessage(page, "sheet.png");
  await drop(page, samples("sheet.png"));
  await expect(page.locator("#messages")).not.toContainText("sheet.png");
  expectReference(await picture(page), KEEP);
});

test("a folder opens, and each kind of map in it is the program's", async ({ page }) => {
  await open(page, "view=map");
  await page.locator("#folder").setInputFiles(SAMPLES);
  const maps = ["cellar.map", "cellar.png", "cellar.txt", "keep.ldtk", "keep.tmj", "office.yaml", "scene.cub"];
  for (const name of maps) {
    await page.getByLabel("Map", { exact: true }).selectOption(`fixtures/${name}`);
    await expectMessage(page, `${name} is open`);
    expectReference(await picture(page), join(SAMPLES, name), `--pose=${(await pose(page)).slice(0, 3)}`);
  }
});

test("the map is found in a zip whose paths start with ./, and among notes and other programs' files", async ({
  page,
}) => {
  const others = [
    ["Cargo.toml", CARGO],
    ["notes.txt", "To do\n\n#####\n#...#\n#####\n"],
    ["about.txt", "It is a game."],
  ];
  await open(page, "view=map");
  const files = [...others, ...TILESET, ...samples("keep.tmx")];
  await page.locator("#files").setInputFiles(zip(files.map(([name, bytes]) => [`./${name}`, bytes])));
  await expectMessage(page, "keep.tmx is open");
  expectReference(await picture(page), KEEP);
  for (const [name, contents] of [["room.txt", ROOM], ...samples("cellar.png")]) {
    const [path] = [...others, [`maps/${name}`, contents]].map(([file, text]) => saved(`with-${name}/${file}`, text));
    await page.locator("#folder").setInputFiles(dirname(path));
    await expectMessage(page, `maps/${name} is open`);
  }
});

test("a level with its own textures is downloaded as a zip, which opens here and in the program", async ({ page }) => {
  await open(page, "view=map");
  await page.locator("#files").setInputFiles(["scene.cub", "wall.xpm", "sheet.png"].map((name) => join(SAMPLES, name)));
  await expectMessage(page, "scene.cub is open");
  const archive = await downloaded(page, "Download as a level");
  expect(archive).toMatch(/scene\.zip$/);
  expectReference(await picture(page), archive);
  await page.locator("#files").setInputFiles(archive);
  await expectMessage(page, "level.toml is open");
  expectReference(await picture(page), join(SAMPLES, "scene.cub"));
});

test("a download has the option or the text that was changed a moment before", async ({ page }) => {
  await open(page, "view=map");
  await drop(page, [["grid.csv", "1,1,1,1,1\n1,0,2,3,1\n1,1,1,1,1\n"]]);
  await expectMessage(page, "grid.csv is open");
  for (const [id, value, solid] of [
    ["empty-tiles", "2, 3", 12],
    ["text", "1,1,1\n1,0,1\n1,1,1", 8],
  ]) {
    const download = page.waitForEvent("download");
    await page.locator(`#${id}`).evaluate((field, value) => {
      field.value = value;
      field.dispatchEvent(new Event("input"));
      document.querySelector("#download-level").click();
    }, value);
    const level = saved("level.toml", readFileSync(await (await download).path()));
    expect(JSON.parse(gridcast("info", level, "--json")).solid).toBe(solid);
  }
});

test("every option of the program's reader has a field", async ({ page }) => {
  await open(page, "view=map");
  const flags = gridcast("convert", "--help").match(/--[a-z-]+(?= |\n)/g);
  const ofTheReader = new Set(flags.filter((flag) => !["--output", "--help"].includes(flag)));
  expect(new Set(await page.locator("#options code").allTextContents())).toEqual(ofTheReader);
  await page.getByText("How to read it").click();
  await page.getByLabel("--empty-tiles").fill("two");
  await expect(page.locator("#messages .bad")).toContainText('"two" is not');
});

test("one loose file never stands in for two of its name", async ({ page }) => {
  const level = `version = 1\ngrid = "a.b"\n[legend]\n"." = {}
    a = { shape = "block", walls = "one/sheet.png" }\nb = { shape = "block", walls = "two/sheet.png" }`;
  await open(page);
  await drop(page, [["level.toml", level], ...samples("sheet.png")]);
  await expect(page.locator("#messages .caution")).toHaveText([/(one|two)\/sheet\.png/]);
});

test("a texture renews the map's own, unless another map comes with it", async ({ page }) => {
  const [[, keep]] = samples("keep.tmx");
  await open(page);
  await drop(page, [["one.tmx", keep], ...samples("sheet.tsj", "coin.tx")]);
  await expectMessage(page, "one.tmx");
  await drop(page, [["two.tmx", keep], ["sheet.png", "not a picture"], ...samples("sheet.tsj", "coin.tx")]);
  await expectMessage(page, /two.tmx.*sheet.png/);
  await drop(page, samples("sheet.png"));
  await expect(page.locator("#messages")).not.toContainText("sheet.png");
  expectReference(await picture(page), KEEP);
});

test("a newer map keeps its project's tileset, and what was typed over the old one is shelved", async ({ page }) => {
  const keep = readFileSync(KEEP, "utf8");
  const [path] = [...TILESET, ["keep.tmx", keep]].map(([name, contents]) => saved(`game/${name}`, contents));
  await open(page, "view=map");
  await page.locator("#folder").setInputFiles(dirname(path));
  await expectMessage(page, "game/keep.tmx is open");
  const text = page.getByLabel("The map's text");
  await text.fill(`${keep}<!-- typed -->`);
  for (const name of ["keep.tmx", "keep (1).tmx"]) {
    await drop(page, [[name, `${keep}<!-- ${name} -->`]]);
    await expect(text).toHaveValue(`${keep}<!-- ${name} -->`);
    await expectMessage(page, `game/${name} is open`);
    expectReference(await picture(page), KEEP);
  }
  await click(page, "Bring back");
  await expect(text).toHaveValue(`${keep}<!-- typed -->`);
});

test("a picture that is cut short gets a message, as a map and as a texture", async ({ page }) => {
  const [[, whole]] = samples("progressive.jpg");
  const cut = ["wall.jpg", whole.subarray(0, whole.length - 60)];
  await open(page);
  await drop(page, [cut]);
  await expect(page.locator("#messages .bad")).toHaveText(/wall.jpg: .*cut short/);
  await drop(page, [cut, ["a.toml", "version = 3\ngrid = '.'\n[legend]\n'.' = { floor = 'wall.jpg' }"]]);
  await expect(page.locator("#messages .caution")).toHaveText(/wall.jpg: .*cut short/);
});

test("each map of a set keeps its painting, and the first that opens is chosen", async ({ page }) => {
  await open(page);
  await drop(page, [
    ["a.txt", ""],
    ["b.txt", ROOM],
    ["c.txt", ROOM],
  ]);
  await expectMessage(page, "b.txt is open");
  await tab(page, "Lab");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await tab(page, "Your map");
  await page.getByLabel("Map", { exact: true }).selectOption("c.txt");
  await expect(page.locator("#messages p")).toHaveText([/c.txt is open/]);
  await page.getByLabel("Map", { exact: true }).selectOption("b.txt");
  await expect(page.locator("#messages p")).toHaveText([/b.txt is open/, /painted.*: 1/]);
});

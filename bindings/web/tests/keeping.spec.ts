// Nothing is lost to a reload, a link or another tab.

import { randomBytes } from "node:crypto";
import { expect } from "@playwright/test";
import {
  click,
  copied,
  differingBytes,
  drop,
  expectMessage,
  expectReference,
  holdUntil,
  open,
  picture,
  pose,
  ROOM,
  ready,
  reload,
  rest,
  samples,
  saved,
  test,
} from "./site.ts";

async function edit(page, text) {
  await click(page, "New grid");
  await page.getByLabel("The map's text").fill(text);
  await expectMessage(page, `${text.indexOf("\n")}×3`);
}

async function goTo(page, place) {
  await page.evaluate((place) => location.assign(`#pose=${place.join("_")}`), place);
  await expect.poll(async () => (await pose(page)).slice(0, place.length)).toEqual(place);
}

const PLAYS = {
  "a roof, at dusk": async (page) => {
    await page.getByLabel("Go to").selectOption("The terrace");
    await page.getByLabel("Time of day").fill("17.8");
    await holdUntil(page, "ArrowLeft", ([, , yaw]) => yaw < 330);
    expect((await pose(page))[4]).toBe(2.25);
  },
  "an open door, by a lantern": async (page) => {
    await goTo(page, [4.5, 7.6, 270, 0]);
    await page.keyboard.press("KeyL");
    await page.keyboard.press("KeyE");
    await holdUntil(page, "KeyW", ([, y]) => y < 7.4);
  },
  "a blasted wall": async (page) => {
    await goTo(page, [2.5, 2.9, 0, -3]);
    await page.keyboard.press("Enter");
  },
  "a pushed wall": async (page) => {
    await goTo(page, [5.5, 14.5, 90, 0]);
    await page.keyboard.press("KeyE");
  },
  "the top of a lift": async (page) => {
    await goTo(page, [60.5, 12.5, 180, -40]);
    await page.keyboard.press("KeyE");
    await expect.poll(async () => (await pose(page))[4]).toBe(5.625);
  },
};
for (const [name, play] of Object.entries(PLAYS)) {
  test(`${name} looks the same after a reload and in a link`, async ({ page, browser }) => {
    await open(page, "scale=1");
    await play(page);
    await rest(page);
    const seen = await picture(page);
    const link = await copied(page, "Copy link");
    await reload(page);
    expect(differingBytes(await picture(page), seen)).toBe(0);

    const visitor = await browser.newPage({ viewport: page.viewportSize() });
    await visitor.goto(link);
    await ready(visitor);
    expect(differingBytes(await picture(visitor), seen)).toBe(0);
    await click(visitor, "Start again");
    await visitor.evaluate((place) => location.assign(`#pose=${place.join("_")}`), await pose(page));
    await visitor.waitForURL((url) => url.hash === "");
    expect(differingBytes(await picture(visitor), seen)).toBeGreaterThan(1000);
    await visitor.close();
  });
}

test("a link restores the pose, the settings and the map, and spares the visitor's own edits @both", async ({
  page,
}) => {
  await open(page, "view=map&fov=95&shading=0&minimap=2&radius=7");
  await drop(page, [["room.txt", ROOM]]);
  await expectMessage(page, "room.txt is open");
  await goTo(page, [2.25, 1.75, 33, 0, 0]);
  const link = await copied(page, "Copy link");

  await edit(page, "###\n#P#\n###");
  await page.evaluate(() => location.assign("#fov=50&shading=1&minimap=0&radius=20&view=walk"));
  await expect(page.getByLabel("Field of view")).toHaveValue("50");
  await page.goto("about:blank");
  await page.goto(link);
  await ready(page);
  const camera = ["--pose=2.25,1.75,33", "--fov=95", "--no-depth-shading"];
  expectReference(await picture(page), saved("room.txt", ROOM), ...camera);
  expect(await copied(page, "Copy link")).toBe(link);
  await expect(page.locator("#earlier")).toContainText("grid.txt");
  await click(page, "Bring back");
  await expect(page.getByLabel("The map's text")).toHaveValue("###\n#P#\n###");
});

test("a damaged link says so, and nonsense in it is passed over", async ({ page }) => {
  await open(page, "map=eJxLy&fov=wide&scale=1e99&radius=-4&pose=NaN_1_2_3&view=cellar");
  await expect(page.locator("#notice")).toContainText("map in this link is damaged");
  await expect(page.getByLabel("Field of view")).toHaveValue("66");
  expect(await pose(page)).toEqual([3.2, 11.5, 0, 0, 0]);
  await page.evaluate(() =>
    location.assign("#play=eJx&pose=1e9_1_2_3&floor=99&hour=1e9&query=-5_1e12&chart=0_0_0&view=lab"),
  );
  await expect(page.locator("#notice")).toContainText("doors and blasts are missing");
  await expect(page.locator("#legend-title")).toContainText("From cell 0, 0");
});

test("a map in one tab and a link in another both stay, each with its own view", async ({ page, context }) => {
  await open(page, "view=map");
  const link = await copied(page, "Copy link");
  await drop(page, [["room.txt", ROOM]]);
  await expectMessage(page, "room.txt is open");
  await goTo(page, [2.25, 1.75, 33, 0]);
  const other = await context.newPage();
  await other.goto(link);
  await ready(other);
  await expectMessage(other, "castle.toml is open");
  await reload(other);
  await reload(page);
  await expectMessage(page, "room.txt is open");
  expect(await pose(page)).toEqual([2.25, 1.75, 33, 0, 0]);

  const twin = await context.newPage();
  await open(twin, "view=map");
  await expectMessage(twin, "castle.toml is open");
  await click(other, "Light");
  await expectMessage(other, "light.toml is open");
  await reload(twin);
  await expectMessage(twin, "castle.toml is open");
});

test("edits outlive another tab, broken files and other maps, and each has its time and pictures", async ({
  page,
  context,
}) => {
  const texts = ["###\n#P#\n###", "####\n#P.#\n####", "#####\n#P..#\n#####"];
  await open(page, "view=map");
  await edit(page, texts[0]);
  const other = await context.newPage();
  await open(other, "view=map");
  await expect(other.getByLabel("The map's text")).toHaveValue(texts[0]);
  await other.getByLabel("The map's text").fill(texts[1]);
  await expectMessage(other, "4×3");
  await other.close();
  await reload(page);
  await expect(page.getByLabel("The map's text")).toHaveValue(texts[0]);
  await drop(page, [["bad.tmx", "<map"]]);
  await expect(page.locator("#messages .bad")).toContainText("bad.tmx");
  await edit(page, texts[2]);
  await click(page, "Built-in level");

  const cards = page.locator("#earlier li");
  await expect(cards.locator("time")).toHaveText(Array(3).fill(/\d+:\d\d:\d\d/));
  const pictures = new Set();
  for (const card of await cards.all()) {
    await card.scrollIntoViewIfNeeded();
    await expect(card.locator("canvas")).toHaveCount(2);
    pictures.add(
      await card
        .locator("canvas")
        .last()
        .evaluate((canvas) => canvas.toDataURL()),
    );
  }
  expect(pictures.size).toBe(3);
  page.once("dialog", (dialog) => dialog.accept());
  await cards.first().getByRole("button", { name: "Delete" }).click();
  await expect(cards).toHaveCount(2);
  await cards.last().getByRole("button", { name: "Bring back" }).click();
  await expect(page.getByLabel("The map's text")).toHaveValue(texts[0]);
  await expect(cards).toHaveCount(1);
});

test("a later visit carries the edits on, and a copy of an open tab's outlives its original", async ({
  page,
  context,
}) => {
  const text = "###\n#P#\n###";
  await open(page, "view=map");
  await edit(page, text);
  await page.goto("about:blank");
  const later = await context.newPage();
  await open(later, "view=map");
  await later.getByLabel("The map's text").fill(ROOM);
  await expectMessage(later, "7×5");
  await expect(later.locator("#earlier")).toBeHidden();

  const copy = await context.newPage();
  await open(copy, "view=map");
  await later.close();
  await reload(copy);
  copy.once("dialog", (dialog) => dialog.accept());
  await click(copy, "Delete");
  await expect(copy.locator("#earlier")).toBeHidden();
  await click(copy, "Slopes");
  await click(copy, "Bring back");
  await expect(copy.getByLabel("The map's text")).toHaveValue(ROOM);
});

test("a texture that is dropped on a level joins it, even in a copy, and each map keeps its options", async ({
  page,
  context,
}) => {
  await open(page, "view=map");
  await click(page, "Floors");
  const text = await page.getByLabel("The map's text").inputValue();
  await page.getByLabel("The map's text").fill(text.replace("builtin:timbered", "sheet.png"));
  await expectMessage(page, "sheet.png");
  const copy = await context.newPage();
  await open(copy, "view=map");
  await drop(copy, samples("cellar.png"));
  await expect(copy.locator("#notice")).toContainText("as a texture");
  await drop(copy, samples("sheet.png"));
  await expect(copy.locator("#messages > *")).toHaveText([/floors.toml is open/]);
  await click(copy, "Slopes");
  await copy.getByRole("button", { name: "Bring back" }).first().click();
  await expect(copy.locator("#messages > *")).toHaveText([/floors.toml is open/]);

  await drop(page, [
    ["a.txt", ROOM],
    ["b.txt", ROOM],
  ]);
  await expect(page.locator("#map-count")).toHaveText("One of 2 maps");
  await page.getByText("How to read it").click();
  await page.getByLabel("--wall-symbols").fill("#X");
  await page.getByLabel("Map", { exact: true }).selectOption("b.txt");
  await expect(page.getByLabel("--wall-symbols")).toHaveValue("");
  await click(page, "Slopes");
  await page.locator("#earlier li", { hasText: "b.txt" }).getByRole("button", { name: "Bring back" }).click();
  await page.getByLabel("Map", { exact: true }).selectOption("a.txt");
  await expect(page.getByLabel("--wall-symbols")).toHaveValue("#X");
});

test("the last good text can be had back after a reload, and the broken one is shelved", async ({ page }) => {
  await open(page, "view=map");
  await edit(page, "###\n#P#\n###");
  await page.getByLabel("The map's text").fill("");
  await reload(page);
  await click(page, "Go back to it");
  await expect(page.getByLabel("The map's text")).toHaveValue("###\n#P#\n###");
  await click(page, "Slopes");
  await expect(page.locator("#earlier li")).toHaveCount(2);
});

test("typing in a large project writes none of its files again, and a reload at once loses no key", async ({
  page,
}) => {
  await page.addInitScript(() => {
    const bytesIn = (value) =>
      ArrayBuffer.isView(value)
        ? value.byteLength
        : [...(value instanceof Map ? value.values() : Object.values(typeof value === "object" ? (value ?? {}) : {}))]
            .map(bytesIn)
            .reduce((sum, bytes) => sum + bytes, 0);
    const put = IDBObjectStore.prototype.put;
    window.written = 0;
    IDBObjectStore.prototype.put = function (value, key) {
      window.written += bytesIn(value);
      return put.call(this, value, key);
    };
  });
  const size = 20 << 20;
  await open(page, "view=map");
  await page.locator("#files").setInputFiles([saved("room.txt", ROOM), saved("music.ogg", randomBytes(size))]);
  await expectMessage(page, "room.txt is open");
  const text = page.getByLabel("The map's text");
  await text.press("Control+End");
  const typed = "\n\n// and a cellar under it, some day";
  await text.pressSequentially(typed);
  expect(await page.evaluate(() => window.written)).toBe(size + ROOM.length);
  await reload(page);
  await expect(text).toHaveValue(ROOM + typed);
  await expect(page.locator("#map-name option")).toHaveText(["room.txt", "music.ogg"]);

  await click(page, "New grid");
  page.once("dialog", (dialog) => dialog.accept());
  await click(page, "Delete");
  const keys = () =>
    new Promise((done) => {
      indexedDB.open("gridcast").onsuccess = ({ target }) => {
        target.result.transaction("works").objectStore("works").getAllKeys().onsuccess = (all) =>
          done(all.target.result);
      };
    });
  await expect.poll(async () => (await page.evaluate(keys)).length, "the new grid's record and files").toBe(2);
});

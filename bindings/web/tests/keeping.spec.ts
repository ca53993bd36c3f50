// No edit is lost to a reload, another map or another tab.

import { randomBytes } from "node:crypto";
import { expect } from "@playwright/test";
import {
  click,
  copied,
  drop,
  edit,
  expectMessage,
  goTo,
  open,
  pose,
  ROOM,
  ready,
  reload,
  samples,
  saved,
  tab,
  test,
} from "./site.ts";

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

async function paintCell(page) {
  await tab(page, "Lab");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await tab(page, "Your map");
}

test("what is painted while the draft is broken is kept, on the map or on the shelf", async ({ page }) => {
  await open(page, "view=map");
  await click(page, "Floors");
  const text = page.getByLabel("The map's text");
  const whole = await text.inputValue();
  await text.fill("[[");
  await drop(page, samples("sheet.png"));
  await expect(page.locator("#notice")).toContainText("as a texture");
  await paintCell(page);
  await text.fill(whole);
  await expectMessage(page, /is open.*painted.*: 1/);

  await click(page, "Built-in level");
  await drop(page, [["a.txt", ""]]);
  await expectMessage(page, "empty");
  await paintCell(page);
  await text.fill(ROOM);
  await page.locator("#earlier li", { hasText: "castle.toml" }).getByRole("button", { name: "Bring back" }).click();
  await expectMessage(page, /castle.toml is open.*painted.*: 1/);
});

test("a copy is shelved if its original has changed, and otherwise leaves no spare", async ({ page, context }) => {
  const text = "###\n#P#\n###";
  await open(page, "view=map");
  await edit(page, text);
  const copies = [await context.newPage(), await context.newPage()];
  for (const copy of copies) {
    await open(copy, "view=map");
  }
  await click(copies[0], "Slopes");
  await expect(copies[0].locator("#earlier li")).toHaveCount(1);
  await page.getByLabel("The map's text").fill(ROOM);
  await expectMessage(page, "7×5");
  await click(copies[1], "Slopes");
  await expect(copies[1].locator("#earlier li")).toHaveCount(2);
  await copies[1].getByRole("button", { name: "Bring back" }).first().click();
  await expect(copies[1].getByLabel("The map's text")).toHaveValue(text);
});

test("a view is never taken for that of another map of the same name", async ({ page, context }) => {
  const noise = () =>
    randomBytes(40_000)
      .toString("hex")
      .replace(/[0-7]/g, "#")
      .replace(/[^#]/g, ".")
      .replace(/.{400}/g, "$&\n");
  await open(page, "view=map");
  const other = await context.newPage();
  await open(other, "view=map");
  await drop(page, [["map.txt", noise()]]);
  await expectMessage(page, "400×200");
  await page.evaluate(() => location.assign("#pose=-2_-2_45_0"));
  await expect.poll(async () => (await pose(page))[0]).toBe(-2);
  const link = await copied(page, "Copy link");
  await drop(other, [["map.txt", ROOM]]);
  await expectMessage(other, "7×5");
  await other.goto("about:blank");
  await page.goto("about:blank");

  const next = await context.newPage();
  await open(next, "view=map");
  await expectMessage(next, "7×5");
  expect(await pose(next)).toEqual([1.5, 2.5, 0, 0, 0]);
  await next.goto(link);
  await expect(next.locator("#notice")).toContainText("another map.txt");
});

test("with no storage the page says so, and asks before it lets go of edits", async ({ page }) => {
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("It is forbidden.", "SecurityError");
    };
  });
  await open(page, "view=map");
  await edit(page, "###\n#P#\n###");
  await expect(page.locator("#notice")).toContainText("will not keep your edits");
  page.once("dialog", (dialog) => dialog.dismiss());
  await click(page, "Slopes");
  await expect(page.locator("#notice")).toContainText("Nothing was changed");
  await expectMessage(page, "grid.txt is open");
  page.once("dialog", (dialog) => dialog.accept());
  await click(page, "Slopes");
  await expectMessage(page, "slopes.toml is open");
});

test("keys whose saves are still waiting outlive a reload, and the closing of the tab", async ({ page, context }) => {
  // A transaction that never ends holds up all later ones, as a slow disk would.
  const stall = () =>
    new Promise((done) => {
      indexedDB.open("gridcast").onsuccess = ({ target }) => {
        const works = target.result.transaction("works", "readwrite").objectStore("works");
        const spin = () => {
          works.count().onsuccess = () => done(spin());
        };
        spin();
      };
    });
  await open(page, "view=map");
  await edit(page, "###\n#P#\n###");
  await page.evaluate(stall);
  await page.getByLabel("The map's text").fill(ROOM);
  await reload(page);
  await expect(page.getByLabel("The map's text")).toHaveValue(ROOM);
  await page.evaluate(stall);
  await page.getByLabel("The map's text").press("Control+End");
  await page.keyboard.type("#######");
  await page.goto("about:blank");
  const next = await context.newPage();
  await open(next, "view=map");
  await expect(next.getByLabel("The map's text")).toHaveValue(`${ROOM}#######`);
  await expect(next.locator("#earlier")).toBeHidden();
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

// What format 2 kept in the browser, or put into a link, opens whole. The record and the link here never change.

import { expect } from "@playwright/test";
import { click, downloaded, gridcast, open, reload, saved, test } from "./site.ts";

const TYPED = "XXXXXX\nX....X\nX....X\nXXXXXX\n";
const LINK =
  "view=map&pose=1.5_1.5_0_0&fov=66&shading=1&scale=5&minimap=0&method=4&radius=12&name=cell.txt&map=eJxNjsEKwkAMRP9lzkvRgpf9jV4W6h7WGmUxzRYabaX0343VQyeHGd4wkAWSeoJHR8yVzgoHpVlH-Lbdw7DpLKEy7f3PEaNDGTQXse2CKTFbgE2ZXsS_-KXNu7-UrQtGnvKQMklTOF_hb4lHWh2GlEWz3O2L2h3tTq52h7h-AGO1N9E";

function keep(typed) {
  const draft = {
    files: new Map([["cell.txt", new TextEncoder().encode("XXX\nX.X\nXXX\n")]]),
    name: "cell.txt",
    edits: new Map([["cell.txt", typed]]),
    options: { walls: "", level: "", wallSymbols: "X", unknownSolid: false },
    paintings: new Map([['["cell.txt",""]', Int32Array.of(2, 1, 1)]]),
  };
  return new Promise((done) => {
    indexedDB.open("gridcast").onsuccess = ({ target }) => {
      const change = target.result.transaction("works", "readwrite");
      change.objectStore("works").clear();
      change.objectStore("works").put({ draft, good: draft, isEdited: true }, [1798000000000, "0.a", "cell.txt", 1]);
      change.oncomplete = done;
    };
  });
}

test("edits that format 2 kept are opened", async ({ page }) => {
  await open(page, "view=map");
  await page.evaluate(keep, TYPED);
  await reload(page);
  await expect(page.getByLabel("The map's text")).toHaveValue(TYPED);
  await expect(page.locator("#messages p")).toHaveText([/cell.txt is open/, /painted.*: 1/]);
  const level = await downloaded(page, "Download as a level");
  expect(JSON.parse(gridcast("info", level, "--json"))).toMatchObject({ width: 6, height: 4, solid: 17 });

  await click(page, "New grid");
  await page.locator("#earlier li").scrollIntoViewIfNeeded();
  await expect(page.locator("#earlier canvas")).toHaveCount(2);
  await click(page, "Bring back");
  await expect(page.getByLabel("The map's text")).toHaveValue(TYPED);
});

test("a link of format 2 is opened, with its painted and its erased cell", async ({ page }) => {
  await open(page, LINK);
  await expect(page.getByLabel("The map's text")).toHaveValue(TYPED);
  await expect(page.locator("#messages p")).toHaveText([/cell.txt is open/, /painted.*: 2/]);
  const level = await downloaded(page, "Download as a level");
  const hits = gridcast("cast", level, "--rays", saved("rays.csv", "1.5,1.5,1,0\n1.5,2.5,1,0"));
  expect(hits).toMatch(/\n1,2,1,west.*\n0,/);
});

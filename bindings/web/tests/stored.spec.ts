// What format 2 kept in the browser opens whole. The record here never changes.

import { expect } from "@playwright/test";
import { downloaded, gridcast, open, ready, test } from "./site.ts";

const TYPED = "XXXXXX\nX....X\nX....X\nXXXXXX\n";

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
  await page.reload();
  await ready(page);
  await expect(page.getByLabel("The map's text")).toHaveValue(TYPED);
  await expect(page.locator("#messages p")).toHaveText([/cell.txt is open/, /painted.*: 1/]);
  const level = await downloaded(page, "Download as a level");
  expect(JSON.parse(gridcast("info", level, "--json"))).toMatchObject({ width: 6, height: 4, solid: 17 });
});

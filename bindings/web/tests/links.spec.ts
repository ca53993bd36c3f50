// A reload or a link shows the same view.

import { expect } from "@playwright/test";
import {
  click,
  copied,
  differingBytes,
  drop,
  edit,
  expectMessage,
  expectReference,
  goTo,
  holdUntil,
  open,
  picture,
  pose,
  ROOM,
  ready,
  reload,
  rest,
  saved,
  test,
} from "./site.ts";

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

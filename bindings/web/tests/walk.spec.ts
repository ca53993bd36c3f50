import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import {
  click,
  differingBytes,
  downloaded,
  expectReference,
  frames,
  holdUntil,
  open,
  picture,
  pose,
  query,
  ready,
  tab,
  test,
} from "./site.ts";

const SMALL = "scale=1";

test("the canvas and a screenshot are the native reference's pixels @both", async ({ page }) => {
  await open(page);
  expectReference(await picture(page));
  await page.getByLabel("Field of view").fill("100");
  await page.getByLabel("Depth shading").uncheck();
  await page.evaluate(() => location.assign("#pose=17.5_9.25_20_10"));
  await expect.poll(() => pose(page)).toEqual([17.5, 9.25, 20, 10, 0]);
  const camera = ["--pose=17.5,9.25,20", "--pitch=10", "--fov=100", "--no-depth-shading"];
  expectReference(await picture(page), ...camera);
  expectReference(PNG.sync.read(readFileSync(await downloaded(page, "Screenshot"))), ...camera);
});

test("keys walk and turn, and walls stop the player @both", async ({ page }) => {
  await open(page, SMALL);
  await page.locator("#screen").focus();
  await holdUntil(page, "KeyS", ([x]) => x < 1.3);
  expect((await pose(page))[0]).toBeGreaterThan(1.19);
  await holdUntil(page, "KeyW", ([x]) => x > 4);
  await holdUntil(page, "ArrowRight", ([, , yaw]) => yaw > 20);
  await page.keyboard.press("BracketRight");
  await expect(page.getByLabel("Field of view")).toHaveValue("71");
});

test("a click takes the mouse, which then looks about and blasts", async ({ page }) => {
  await open(page, `${SMALL}&pose=2.5_2.9_348_3`);
  await page.mouse.click(300, 300);
  await expect.poll(() => page.evaluate(() => document.pointerLockElement?.id)).toBe("screen");
  await page.dispatchEvent("#screen", "pointermove", { movementX: 100, movementY: 50 });
  expect((await pose(page)).slice(2)).toEqual([0, -3, 0]);
  await page.dispatchEvent("#screen", "pointerdown", { button: 0 });
  // The barrels take the cracked wall at x = 8 with them.
  await holdUntil(page, "KeyW", ([x]) => x > 9);
});

test("the controls set the frame's size and the minimap", async ({ page }) => {
  await open(page);
  const { width, height } = await page.locator("#screen").boundingBox();
  const rate = page.locator("#rate");
  await expect(rate).toHaveText(`${width}×${height}`);
  await page.getByLabel("Render scale").selectOption("50%");
  await expect(rate).toHaveText(`${Math.round(width / 2)}×${Math.round(height / 2)}`);
  await page.getByLabel("Minimap").selectOption("Beside the view");
  await expect(rate).toHaveText(`${Math.round(Math.floor(width * 0.6) / 2)}×${Math.round(height / 2)}`);

  const rays = () => page.locator("#minimap-canvas").evaluate((canvas) => canvas.toDataURL());
  const before = await rays();
  await page.getByLabel("Field of view").fill("150");
  await expect.poll(rays).not.toBe(before);
  await page.getByLabel("Minimap").selectOption("Off");
  await expect(page.locator("#minimap-canvas")).toBeHidden();
  await page.getByRole("button", { name: "Fullscreen" }).click();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement?.id)).toBe("stage");
});

test("nothing runs at rest, or behind another view", async ({ page }) => {
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.requests = 0;
    window.requestAnimationFrame = (callback) => {
      window.requests += 1;
      return request(callback);
    };
  });
  const requestsInHalfASecond = async () => {
    const before = await page.evaluate(() => window.requests);
    await page.waitForTimeout(500);
    return (await page.evaluate(() => window.requests)) - before;
  };
  await open(page, SMALL);
  expect(await requestsInHalfASecond()).toBe(0);
  await page.locator("#screen").focus();
  await page.keyboard.down("ArrowLeft");
  await expect.poll(requestsInHalfASecond).toBeGreaterThan(0);
  await page.keyboard.up("ArrowLeft");
  await expect.poll(requestsInHalfASecond).toBe(0);
  await page.keyboard.down("ArrowLeft");
  await tab(page, "Your GPU");
  await frames(page);
  expect(await requestsInHalfASecond()).toBe(0);
});

test("with no adapter the CPU draws, and says why", async ({ page }) => {
  await open(page);
  await page.getByLabel("Backend").selectOption("WebGPU");
  await expect(page.locator("#backend-reason")).toContainText("no WebGPU adapter");
  await expect(page.locator("#in-use")).toHaveText("CPU");
});

test("a software adapter is used only on request, and a lost device gives way to the CPU @webgpu", async ({ page }) => {
  await page.goto("./");
  await ready(page);
  await expect(page.locator("#in-use")).toHaveText("CPU");
  await expect(page.locator("#backend-reason")).toContainText("(software)");
  await page.getByLabel("Backend").selectOption("WebGPU");
  await expect(page.locator("#in-use")).toHaveText("WebGPU (software)");
  await page
    .locator("#gpu-canvas")
    .evaluate((canvas) => canvas.getContext("webgpu").getConfiguration().device.destroy());
  await expect(page.locator("#in-use")).toHaveText("CPU");
  await expect(page.locator("#backend-reason")).toContainText("lost");
  expectReference(await picture(page));
  await page.getByLabel("Backend").selectOption("CPU");
  await page.getByLabel("Backend").selectOption("WebGPU");
  await expect(page.locator("#in-use")).toHaveText("WebGPU (software)");
});

test("the keyboard reaches every view, and is never trapped in the picture", async ({ page }) => {
  await open(page);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  for (const name of ["Lab", "Your map", "Your GPU", "Walk"]) {
    await page.keyboard.press("ArrowRight");
    await expect(page.getByRole("tabpanel", { name })).toBeVisible();
  }
  for (const id of ["copy-link", "screen", "place", "hour"]) {
    await page.keyboard.press("Tab");
    await expect(page.locator(`#${id}`)).toBeFocused();
  }
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("#hour-value")).toHaveText("14:12");
  await holdUntil(page, "KeyW", ([x]) => x > 3.3);
  await expect(page.locator("#hour")).toBeFocused();
});

test("after any control is used with the mouse, keys move the player and the query", async ({ page }) => {
  await open(page, SMALL);
  for (const id of ["fov", "hour", "shading", "samples", "screenshot", "copy-link", "restart"]) {
    await page.locator(`#${id}`).click();
    if (id === "samples") {
      await page.keyboard.press("Escape");
    }
    const [before] = await pose(page);
    await holdUntil(page, id === "fov" ? "ArrowUp" : "KeyW", ([x]) => x > before);
  }
  await tab(page, "Lab");
  for (const id of ["force", "pinned", "method", "zoom-in", "brushes summary"]) {
    await page.locator(`#${id}`).click();
    if (id === "method") {
      await page.keyboard.press("Escape");
    }
    const [x, y] = (await query(page)).split(",").map(Number);
    await page.keyboard.press("ArrowRight");
    expect(await query(page)).toBe(`${x + 1},${y}`);
  }
  await expect(page.getByLabel("Method")).toHaveValue("4");
});

test("the wheel over the view is the page's until the view has the mouse, and the field of view can be reset", async ({
  page,
}) => {
  await open(page, SMALL);
  const fov = page.getByLabel("Field of view");
  await page.mouse.move(300, 300);
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  await expect(fov).toHaveValue("66");
  await page.mouse.click(300, 300);
  await expect.poll(() => page.evaluate(() => document.pointerLockElement?.id)).toBe("screen");
  const zoom = (screen) =>
    screen.dispatchEvent(new WheelEvent("wheel", { deltaY: 100, ctrlKey: true, cancelable: true }));
  expect(await page.locator("#screen").evaluate(zoom), "the browser may zoom").toBe(true);
  await page.dispatchEvent("#screen", "wheel", { deltaY: 100 });
  await expect(fov).toHaveValue("69");
  await page.evaluate(() => document.exitPointerLock());
  await click(page, "Back to the usual view");
  await expect(fov).toHaveValue("66");
});

test("places, the time of day and samples change the picture @both", async ({ page }) => {
  await open(page);
  expect(await page.locator("#place option").count()).toBeGreaterThan(8);
  await page.getByLabel("Go to").selectOption("The top of the tower");
  const camera = ["--pose=58.5,11,180", "--pitch=-22", "--eye=6.125"];
  const byDay = await picture(page);
  await page.getByLabel("Time of day").fill("23");
  const brightness = ({ data }) => data.reduce((sum, byte, index) => sum + (index % 4 < 3 ? byte : 0), 0);
  expect(brightness(await picture(page))).toBeLessThan(brightness(byDay) * 0.7);
  await click(page, "Back to the level’s own light");
  expect(differingBytes(await picture(page), byDay)).toBe(0);
  await page.getByLabel("Samples").selectOption({ index: 1 });
  expectReference(await picture(page), ...camera, "--samples=2");
});

test("the clock follows a sun that keys have moved, and can put it back", async ({ page }) => {
  await open(page, SMALL);
  await page.keyboard.down("Period");
  await expect(page.locator("#hour-value")).toHaveText(/^(1[5-8]:|–)/);
  await page.keyboard.up("Period");
  await click(page, "Back to the level’s own light");
  await expect(page.locator("#hour-value")).toHaveText("14:08");
});

test("the minimap shows the floor that is chosen, or else the player's", async ({ page }) => {
  await open(page, SMALL);
  const minimap = () =>
    frames(page).then(() => page.locator("#minimap-canvas").evaluate((canvas) => canvas.toDataURL()));
  await page.getByLabel("Go to").selectOption("Upstairs at the inn");
  const own = await minimap();
  await page.getByLabel("Its floor").selectOption("Floor 1, at height 1.125");
  expect(await minimap()).toBe(own);
  await page.getByLabel("Its floor").selectOption("Floor 0, at height 0");
  expect(await minimap()).not.toBe(own);
});

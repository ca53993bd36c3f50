import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { downloaded, expectReference, frames, open, picture, pose, ready, tab, test } from "./site.ts";

const SMALL = "scale=1";

async function holdUntil(page, key, isThere) {
  await page.keyboard.down(key);
  await expect.poll(async () => isThere(await pose(page))).toBe(true);
  await page.keyboard.up(key);
}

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
  for (const id of ["copy-link", "screen", "fov"]) {
    await page.keyboard.press("Tab");
    await expect(page.locator(`#${id}`)).toBeFocused();
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 720 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true });

  test("one finger walks while another looks", async ({ page }) => {
    await open(page);
    await expect(page.locator("#rate")).toHaveText(/^720×/);
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    const stick = await page.locator("#stick").boundingBox();
    const thumb = { id: 0, x: stick.x + stick.width / 2, y: stick.y + 10 };
    await touch("touchStart", thumb);
    await expect.poll(async () => (await pose(page))[0]).toBeGreaterThan(4);
    await touch("touchStart", thumb, { id: 1, x: 180, y: 250 });
    await touch("touchMove", thumb, { id: 1, x: 280, y: 250 });
    await expect.poll(async () => (await pose(page))[2]).toBeCloseTo(35);
    await touch("touchEnd");
    await frames(page);
    const place = await pose(page);
    await page.waitForTimeout(200);
    expect(await pose(page)).toEqual(place);
  });

  test("no view is wider than the screen", async ({ page }) => {
    await open(page);
    for (const name of ["Walk", "Lab", "Your map", "Your GPU"]) {
      await tab(page, name);
      const widths = await page.locator("html, #panels").evaluateAll((all) => all.map((each) => each.scrollWidth));
      expect(widths).toEqual([360, 360]);
    }
  });
});

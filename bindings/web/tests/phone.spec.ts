import { expect } from "@playwright/test";
import {
  click,
  copied,
  differingBytes,
  fingers,
  frames,
  open,
  PHONE,
  picture,
  pose,
  query,
  tab,
  test,
} from "./site.ts";

test.use(PHONE);

async function onStick(page, push) {
  const { x, y, width } = await page.locator("#stick").boundingBox();
  return { id: 0, x: x + width / 2, y: y + (width / 2) * (1 - push) };
}

async function inLink(page, name) {
  return new URLSearchParams(new URL(await copied(page, "Copy link")).hash.slice(1)).get(name);
}

test("one finger walks while another looks", async ({ page }) => {
  await open(page);
  await expect(page.locator("#rate")).toHaveText(/^720×/);
  const touch = await fingers(page);
  const thumb = await onStick(page, 0.8);
  await touch("touchStart", thumb);
  await expect.poll(async () => (await pose(page))[0]).toBeGreaterThan(4);
  await touch("touchStart", thumb, { id: 1, x: 150, y: 200 });
  await touch("touchMove", thumb, { id: 1, x: 250, y: 200 });
  await expect.poll(async () => (await pose(page))[2]).toBeCloseTo(35);
  await touch("touchEnd");
  await frames(page);
  const place = await pose(page);
  await page.waitForTimeout(200);
  expect(await pose(page)).toEqual(place);
});

test("the pace follows how far the stick is pushed", async ({ page }) => {
  // Frames are given a fixed length, so that each is a known share of a second.
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.frameCount = 0;
    window.requestAnimationFrame = (callback) =>
      request(() => callback(performance.timeOrigin + 20 * window.frameCount++));
  });
  await open(page, "scale=0");
  const touch = await fingers(page);
  const paces = [];
  for (const push of [0.3, 0.95]) {
    await touch("touchStart", await onStick(page, push));
    const sample = () =>
      page.evaluate(() => {
        dispatchEvent(new Event("pagehide"));
        const x = Number.parseFloat(new URLSearchParams(sessionStorage["gridcast settings"]).get("pose"));
        return [x, window.frameCount];
      });
    await page.waitForTimeout(100);
    const [from, began] = await sample();
    await expect.poll(async () => (await sample())[1]).toBeGreaterThan(began + 5);
    const [to, ended] = await sample();
    paces.push((to - from) / (ended - began));
    await touch("touchEnd");
  }
  expect(paces[0]).toBeGreaterThan(0);
  expect(paces[1] / paces[0]).toBeGreaterThan(3);
});

test("buttons work the lantern, crouch, and enter and leave full screen", async ({ page }) => {
  await open(page, "scale=1&pose=3.5_19.5_0_0");
  for (const name of ["Lantern", "Crouch"]) {
    const before = await picture(page);
    const button = page.getByRole("button", { name });
    await button.tap();
    await expect(button).toHaveAttribute("aria-pressed", "true");
    await expect.poll(async () => differingBytes(await picture(page), before)).toBeGreaterThan(100_000);
    await button.tap();
    await expect(button).toHaveAttribute("aria-pressed", "false");
  }
  await page.getByRole("button", { name: "Full", exact: true }).tap();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement?.id)).toBe("stage");
  await page.getByRole("button", { name: "Exit" }).tap();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement)).toBe(null);
});

test("in the lab a pinch zooms and paints nothing, a drag pans, and a tap pins or paints", async ({ page }) => {
  await open(page, "view=lab");
  const touch = await fingers(page);
  await page.getByLabel("A press").selectOption("Paints");
  const start = await query(page);
  const at = (id, x) => ({ id, x, y: 250 });
  await touch("touchStart", at(0, 170));
  await touch("touchMove", at(0, 150));
  await touch("touchStart", at(0, 150), at(1, 200));
  await touch("touchMove", at(0, 100), at(1, 250));
  await touch("touchEnd");
  expect(await query(page)).toBe(start);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  const [x, , span] = (await inLink(page, "chart")).split("_").map(Number);
  expect(span).toBeLessThan(25);

  await page.getByLabel("A press").selectOption("Pins the dot");
  await touch("touchStart", at(0, 250));
  await touch("touchMove", at(0, 150));
  await touch("touchEnd");
  expect(Number.parseFloat(await inLink(page, "chart"))).toBeGreaterThan(x + 3);
  expect(await query(page)).toBe(start);
  await page.touchscreen.tap(180, 250);
  const pinned = await query(page);
  expect(pinned).not.toBe(start);
  await page.getByLabel("A press").selectOption("Paints");
  await page.touchscreen.tap(100, 250);
  await click(page, "Undo");
  expect(await query(page)).toBe(pinned);
});

for (const [width, height] of [
  [360, 720],
  [320, 568],
  [568, 320],
  [740, 360],
]) {
  test(`at ${width}×${height} the instructions show at once, and nothing overlaps or is too wide`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await open(page);
    await expect(page.getByText("Push the stick to walk")).toBeInViewport({ ratio: 1 });
    for (const name of ["Walk", "Lab", "Your map", "Your GPU"]) {
      await tab(page, name);
      await frames(page);
      if (name === "Lab") {
        await expect(page.getByText("pinch to zoom")).toBeInViewport({ ratio: 1 });
      }
      expect(await page.locator("html").evaluate((html) => html.scrollWidth)).toBe(width);
      const parts = "h1, button, select, textarea, #panels input, #stick, #status, #invitation, #minimap-canvas";
      const overlaps = await page.locator(parts).evaluateAll((all) => {
        const shown = all.filter((part) => part.checkVisibility());
        const boxes = shown.map((part) => [part.id || part.textContent, part.getBoundingClientRect()]);
        const meet = (a, b) =>
          a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
        const pairs = boxes.flatMap(([one, a], index) =>
          boxes
            .slice(0, index)
            .filter(([, b]) => meet(a, b))
            .map(([other]) => [one, other]),
        );
        return [
          ...pairs,
          ...shown
            .filter((part) => part.matches("button") && part.scrollWidth > part.clientWidth)
            .map((part) => part.id),
        ];
      });
      expect(overlaps).toEqual([]);
    }
  });
}

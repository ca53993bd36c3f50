import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { CHECKOUT, click, copied, drop, open, tab, test } from "./site.ts";

const LONG = { timeout: 1_140_000 };

function hasGpu() {
  return test.info().project.name === "webgpu";
}

async function finish(page, button) {
  await page.getByRole("button", { name: button }).click();
  await expect(page.getByRole("button", { name: "Cancel" })).toBeHidden(LONG);
}

test("every kernel equals the native reference @both", async ({ page }) => {
  await open(page);
  await tab(page, "Your GPU");
  await expect(page.locator("#adapter")).toContainText(hasGpu() ? "software adapter" : "no WebGPU adapter");
  await finish(page, "Verify");
  await expect(page.locator("#outcome")).toContainText(hasGpu() ? "and by WebGPU" : "No GPU was checked");
  await expect(page.locator("#verified td", { hasText: /^[1-9][\d,]+ equal$/ })).toHaveCount(hasGpu() ? 12 : 6);
  const native = readFileSync(join(CHECKOUT, "tests/golden/fingerprints.txt"), "utf8").trim().split("\n");
  await expect(page.locator("#verified td:last-child")).toHaveText(native);
});

test("a device that gives wrong bytes fails @webgpu", async ({ page, context }) => {
  await context.route("**/worker.js", async (route) => {
    // The smallest buffers are spared, since they hold the tickets, whose loss is another failure.
    const spoil = `const range = GPUBuffer.prototype.getMappedRange;
      GPUBuffer.prototype.getMappedRange = function (...all) {
        const bytes = range.apply(this, all);
        const words = new Uint32Array(bytes);
        if (words.length > 8) words.forEach((word, index) => (words[index] = word ^ 1));
        return bytes;
      };`;
    const response = await route.fetch();
    await route.fulfill({ response, body: spoil + (await response.text()) });
  });
  await open(page, "view=gpu");
  await finish(page, "Verify");
  await expect(page.locator("#outcome")).toHaveText("6 of the kernels differ from the reference.");
  await expect(page.locator("#verified .bad")).toHaveText(Array(6).fill(/^DIFFERS on this map: \d+ (of \d+ )?values/));
});

test("a device that is lost during a check is called lost, and not wrong @webgpu", async ({ page, context }) => {
  await context.route("**/worker.js", async (route) => {
    const lose = `const create = GPUDevice.prototype.createCommandEncoder;
      let encoders = 0;
      GPUDevice.prototype.createCommandEncoder = function (...all) {
        if (++encoders === 3) setTimeout(() => this.destroy());
        return create.apply(this, all);
      };`;
    const response = await route.fetch();
    await route.fulfill({ response, body: lose + (await response.text()) });
  });
  await open(page, "view=map");
  await click(page, "New grid");
  await tab(page, "Your GPU");
  for (const button of ["Verify", "Benchmark"]) {
    await finish(page, button);
    await expect(page.locator("#outcome")).toContainText("The device was lost");
    await expect(page.locator("#gpu")).not.toContainText(/differ/i);
  }
});

test("results are marked once the map has changed, and new ones name it as painted", async ({ page }) => {
  const mark = page.locator("#verified").getByText("These results are old");
  await open(page, "view=map");
  await click(page, "New grid");
  await tab(page, "Your GPU");
  await finish(page, "Verify");
  await expect(page.locator("#verified h3")).toContainText("on grid.txt and");
  await tab(page, "Lab");
  await page.keyboard.press("ArrowRight");
  await tab(page, "Your GPU");
  await expect(mark).toBeHidden();

  await tab(page, "Lab");
  await page.keyboard.press("Enter");
  await tab(page, "Your GPU");
  await expect(mark).toBeVisible();
  await expect(page.locator("#outcome")).toBeEmpty();
  expect(await copied(page, "Copy the results")).toContain("These results are old");
  await finish(page, "Verify");
  await expect(mark).toBeHidden();
  await expect(page.locator("#verified h3")).toContainText("on grid.txt as painted and");

  await tab(page, "Your map");
  await click(page, "Slopes");
  await tab(page, "Your GPU");
  await expect(mark).toBeVisible();
});

test("WebGPU opens in a browser that lacks the newest limits @webgpu", async ({ page }) => {
  await page.addInitScript(() => {
    const known = GPUSupportedLimits.prototype;
    for (const name of Object.keys(known).filter((name) => /In(Vertex|Fragment)Stage$/.test(name))) {
      delete known[name];
    }
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = function (descriptor) {
      const limits = Object.entries(descriptor.requiredLimits ?? {});
      const unknown = limits.find(([name, value]) => value !== undefined && !(name in known));
      const refusal = new DOMException(`The limit "${unknown?.[0]}" is not recognized.`, "OperationError");
      return unknown ? Promise.reject(refusal) : request.call(this, descriptor);
    };
  });
  await open(page);
  expect(await page.evaluate(() => "maxStorageBuffersInVertexStage" in GPUSupportedLimits.prototype)).toBe(false);
});

test("a run shows progress, leaves the page alive, and can be cancelled", async ({ page }) => {
  await open(page, "view=gpu");
  await page.getByRole("button", { name: "Benchmark" }).click();
  await expect(page.locator("#progress")).toHaveAttribute("value", /^0\.\d/);
  await page.keyboard.press("Enter");
  await expect(page.locator("#outcome")).toHaveText("Cancelled.");
  await expect.poll(() => page.workers()).toEqual([]);
  await expect(page.getByRole("button", { name: "Benchmark" })).toBeFocused();
});

test("the benchmark gives a table, a chart and text @both", async ({ page }) => {
  await open(page);
  await drop(page, [["cell.txt", "####\n#P.#\n####"]]);
  await expect(page.locator("#messages")).toContainText("cell.txt is open");
  await tab(page, "Your GPU");
  await page.getByLabel("Frame", { exact: true }).selectOption("720p");
  await finish(page, "Benchmark");
  await expect(page.locator("#timed tbody th")).toHaveText([
    /1280×720/,
    /moving sun/,
    /views/,
    /scans/,
    /sights/,
    /blasts/,
  ]);
  const labels = await page.locator("#timed tbody th, #timed thead th:not(:first-child)").allTextContents();
  expect(new Set(await page.locator("#timed dt").allTextContents())).toEqual(new Set(labels));
  const bars = await page.locator("#timed .bar").allTextContents();
  expect(bars.filter((text) => Number.parseFloat(text) > 0)).toHaveLength(hasGpu() ? 18 : 6);
  await page.setViewportSize({ width: 320, height: 568 });
  expect(await page.locator("html").evaluate((html) => html.scrollWidth)).toBe(320);
  const widths = await page.locator("#timed .bar span").evaluateAll((all) => all.map((bar) => bar.offsetWidth));
  expect(Math.max(...widths)).toBeGreaterThan(60);
  const text = await copied(page, "Copy the results");
  expect(text).toContain(hasGpu() ? "| Job | CPU | Software GPU |" : "| Job | CPU |\n");
  expect(text).toContain(hasGpu() ? "say nothing about real ones" : "only the CPU");
});

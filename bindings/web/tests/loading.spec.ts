import { expect } from "@playwright/test";
import { click, open, ready, test } from "./site.ts";

test("progress shows until there is a picture @both", async ({ page }) => {
  await page.addInitScript(() => {
    window.texts = new Set();
    const done = globalThis.GPUQueue?.prototype.onSubmittedWorkDone;
    GPUQueue.prototype.onSubmittedWorkDone = function () {
      return done.call(this).then(() => (window.hasGpuFrame = true));
    };
    new MutationObserver(() => {
      if (document.querySelector("#loading")?.hidden) {
        const isDrawn = /\d×\d/.test(document.querySelector("#rate").textContent);
        window.wasDrawn ??= isDrawn && (document.querySelector("#gpu-canvas").hidden || window.hasGpuFrame === true);
      }
      window.texts.add(document.querySelector("#load-text")?.textContent);
    }).observe(document, { subtree: true, childList: true, attributes: true });
  });
  await open(page);
  expect(await page.evaluate(() => window.wasDrawn)).toBe(true);
  expect(await page.evaluate(() => [...window.texts].join())).toMatch(/Downloading.*Opening.*first frame/);
});

const FAILURES = {
  refused: (route) => route.abort(),
  missing: (route) => route.fulfill({ status: 404 }),
  "cut short": async (route) => route.fulfill({ body: (await (await route.fetch()).body()).subarray(0, 99_999) }),
  replaced: (route) => route.fulfill({ body: "<html>Log in to this network</html>" }),
};
for (const [name, answer] of Object.entries(FAILURES)) {
  test(`a module that is ${name} is the download's fault, and can be tried again @offline`, async ({ page }) => {
    await page.route("**/*.wasm", answer, { times: 1 });
    await page.goto("./");
    await expect(page.locator("#load-text")).toContainText("download failed");
    await expect(page.locator("#load-text")).not.toContainText("browser");
    await click(page, "Try again");
    await ready(page);
  });
}

test("a browser with no SIMD is told so", async ({ page }) => {
  await page.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  await page.goto("./");
  await expect(page.locator("#load-text")).toContainText("WebAssembly SIMD, which this browser lacks");
});

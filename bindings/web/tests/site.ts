// Serves the built page as a careless host would, and fails any test in which it logs an error or asks elsewhere.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { PNG } from "pngjs";

export const CHECKOUT = join(import.meta.dirname, "../../..");
export const SAMPLES = join(CHECKOUT, "crates/gridcast-formats/tests/formats/fixtures");
export const ROOM = "#######\n#.....#\n#P..#.#\n#.....#\n#######\n";
export const PHONE = { viewport: { width: 360, height: 720 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const BUILD = process.env.GRIDCAST_BUILD;
const FOLDER = "/some/deep path/";
/** The module's type is left out on purpose. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const test = base.extend({
  baseURL: async ({ browserName: _ }, use) => {
    const server = createServer(async (request, response) => {
      const name = decodeURI(request.url).replace(FOLDER, "") || "index.html";
      const bytes = await readFile(join(BUILD, "web", name)).catch(() => null);
      const isFound = bytes !== null && !name.includes("/");
      response.writeHead(isFound ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" });
      response.end(isFound ? bytes : "");
    });
    await new Promise((done) => server.listen(0, "127.0.0.1", done));
    await use(`http://127.0.0.1:${server.address().port}${encodeURI(FOLDER)}`);
    server.closeAllConnections();
    server.close();
  },
  context: async ({ context, baseURL }, use) => {
    const faults = [];
    const isExpected = (message) => test.info().tags.includes("@offline") && /Failed to load/.test(message.text());
    context.on(
      "console",
      (message) => message.type() === "error" && !isExpected(message) && faults.push(message.text()),
    );
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(baseURL) || request.url().startsWith("blob:");
      if (!isOwn || request.method() !== "GET") {
        faults.push(`${request.method()} ${request.url()}`);
      }
    });
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await use(context);
    expect(faults).toEqual([]);
  },
});

export async function ready(page: Page) {
  await expect(page.locator("#loading")).toBeHidden();
  await frames(page);
}

/** Opens the page on WebGPU if this browser has it. `settings` are as in a link. */
export async function open(page: Page, settings = "") {
  const hasGpu = test.info().project.name === "webgpu";
  await page.goto(`./#backend=${hasGpu ? "gpu" : "auto"}&${settings}`);
  await ready(page);
  if (!settings.includes("view=gpu")) {
    const isOnGpu = hasGpu && !settings.includes("view=lab");
    await expect(page.locator("#in-use")).toHaveText(isOnGpu ? "WebGPU (software)" : "CPU");
  }
}

export async function reload(page: Page) {
  await page.reload();
  await ready(page);
}

export function click(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function expectMessage(page: Page, text: string | RegExp) {
  return expect(page.locator("#messages")).toContainText(text);
}

export function samples(...names: string[]) {
  return names.map((name) => [name, readFileSync(join(SAMPLES, name))]);
}

export function saved(name: string, contents) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

/** `text` has three rows. */
export async function edit(page: Page, text: string) {
  await click(page, "New grid");
  await page.getByLabel("The map's text").fill(text);
  await expectMessage(page, `${text.indexOf("\n")}×3`);
}

export async function goTo(page: Page, place: number[]) {
  await page.evaluate((place) => location.assign(`#pose=${place.join("_")}`), place);
  await expect.poll(async () => (await pose(page)).slice(0, place.length)).toEqual(place);
}

export async function holdUntil(page: Page, key: string, isThere) {
  await page.keyboard.down(key);
  await expect.poll(async () => isThere(await pose(page))).toBe(true);
  await page.keyboard.up(key);
}

/** Waits until the world's time stands still. */
export async function rest(page: Page) {
  const link = () => copied(page, "Copy link");
  await expect.poll(async () => (await link()) === (await page.waitForTimeout(400).then(link))).toBe(true);
}

/** Gives a function that puts fingers down, moves them or lifts them. */
export async function fingers(page: Page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
}

/** The lab's, as "x,y". */
export async function query(page: Page) {
  await frames(page);
  return (await page.locator("#legend-title").textContent()).match(/\d+, \d+/)[0].replace(" ", "");
}

export function differingBytes(one: PNG, other: PNG) {
  return one.data.filter((byte, index) => byte !== other.data[index]).length;
}

export function frames(page: Page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export function tab(page: Page, name: string) {
  return page.getByRole("tab", { name }).click();
}

export async function copied(page: Page, button: string) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  // A real click would take the focus from the view, and cannot be made while the pointer is locked.
  await page.getByRole("button", { name: button }).dispatchEvent("click");
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}

/** x, y, yaw, pitch, and the height of the feet. */
export async function pose(page: Page) {
  const link = new URL(await copied(page, "Copy link"));
  return new URLSearchParams(link.hash.slice(1)).get("pose").split("_").map(Number);
}

export async function downloaded(page: Page, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export function gridcast(...words: string[]) {
  return execFileSync(join(BUILD, "debug/gridcast"), words, { encoding: "utf8", stdio: "pipe" });
}

/** The view as the browser shows it, without what lies over it. */
export async function picture(page: Page) {
  const hide = (visibility) => {
    for (const over of document.querySelectorAll(".over, #notice")) {
      over.style.visibility = visibility;
    }
    document.querySelector("#screen").blur();
    scrollTo(0, 0);
  };
  await frames(page);
  await page.evaluate(hide, "hidden");
  const png = PNG.sync.read(await page.locator("#view").screenshot());
  await page.evaluate(hide, "");
  return png;
}

/** `words` name the map and the camera. */
export function expectReference(found: PNG, ...words: string[]) {
  const path = test.info().outputPath("reference.png");
  gridcast("render", ...words, "--backend=reference", `--size=${found.width}x${found.height}`, "-o", path);
  expect(differingBytes(found, PNG.sync.read(readFileSync(path)))).toBe(0);
}

/** `files` are pairs of a name and its text or bytes. */
export async function drop(page: Page, files) {
  const plain = files.map(([name, contents]) => [name, [...Buffer.from(contents)]]);
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) {
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
    }
    return transfer;
  }, plain);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

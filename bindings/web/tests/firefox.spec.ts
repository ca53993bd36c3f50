// Playwright drives only its own build of Firefox, so Puppeteer drives the ordinary one.

import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";
import { expectReference, ROOM, saved, test } from "./site.ts";

test("in Firefox the page draws the reference's pixels, takes keys and keeps edits", async ({ baseURL }) => {
  const executablePath = process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    const text = (selector) => page.$eval(selector, (found) => found.textContent);
    const drawn = async () => {
      await page.waitForSelector("#loading", { hidden: true });
      const address = await page.$eval("#cpu-canvas", (canvas) => canvas.toDataURL());
      return PNG.sync.read(Buffer.from(address.split(",")[1], "base64"));
    };
    await page.goto(baseURL);
    expectReference(await drawn());

    await page.click("#map-tab");
    await page.click("#starters button");
    await page.$eval("#text", (field) => field.select());
    await page.type("#text", ROOM);
    await page.reload();
    expectReference(await drawn(), saved("room.txt", ROOM));

    await page.click("#lab-tab");
    await page.click("#force");
    await page.keyboard.press("ArrowRight");
    await expect.poll(() => text("#legend-title")).toBe("From cell 2, 2");
    expect([await text("#notice"), faults]).toEqual(["", []]);
  } finally {
    await browser.close();
  }
});

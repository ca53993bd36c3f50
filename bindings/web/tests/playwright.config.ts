import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
/** With only some of these, drawing loses the device. */
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  outputDir: `${process.env.GRIDCAST_BUILD}/web-tests`,
  reporter: "list",
  workers: 1,
  forbidOnly: true,
  // A software adapter takes long to compile the kernels, and to find light.
  timeout: 1_200_000,
  expect: { timeout: 180_000 },
  use: { viewport: { width: 960, height: 560 }, actionTimeout: 180_000 },
  projects: [
    {
      name: "plain",
      grepInvert: /@webgpu/,
      expect: { timeout: 30_000 },
      use: { launchOptions: { executablePath, args: QUIET } },
    },
    {
      name: "webgpu",
      grep: /@webgpu|@both/,
      use: { launchOptions: { executablePath, args: [...QUIET, ...SOFTWARE_WEBGPU] } },
    },
  ],
});

// Runs `verify` or `bench` away from the page, which cancels it by ending the worker.

import init, { bench, type Checked, type Timed, verify } from "#gridcast";

export type Task = { kind: "verify" } | { kind: "bench"; width: number; height: number };

export interface Order {
  task: Task;
  module: WebAssembly.Module;
  world: Uint8Array;
  withGpu: boolean;
}

export type News = { share: number } | { checked: Checked[] } | { timed: Timed[] } | { failure: string };

async function run({ task, module, world, withGpu }: Order): Promise<News> {
  await init({ module_or_path: module });
  const progress = (share: number): void => postMessage({ share });
  return task.kind === "verify"
    ? { checked: await verify(world, withGpu, progress) }
    : { timed: await bench(world, withGpu, task.width, task.height, progress) };
}

addEventListener("message", async ({ data }: MessageEvent<Order>) => {
  postMessage(await run(data).catch((error: Error): News => ({ failure: error.message })));
});

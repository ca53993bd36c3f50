// Fetches the WebAssembly, showing how far it has got.

import init from "#gridcast";
import address from "#gridcast.wasm";
import { element } from "./dom.ts";

/** The build fills this in, since a server that compresses does not say it. */
declare const MODULE_BYTES: number;

export async function loadModule(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(address, import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const progress = element("load-progress", HTMLProgressElement);
  progress.max = MODULE_BYTES;
  progress.value = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      progress.value += chunk.length;
      stream.enqueue(chunk);
    },
  });
  // A response of our own has the right type, whatever the server calls the file.
  const headers = { "Content-Type": "application/wasm" };
  const module = await WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
  await init({ module_or_path: module });
  return module;
}

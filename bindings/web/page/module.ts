// Fetches the WebAssembly, showing how far it has got.

import init from "#gridcast";
import address from "#gridcast.wasm";
import { messageOf } from "./dom.ts";
import { showProgress } from "./loading.ts";

/** The build fills this in, since a server that compresses does not say it. */
declare const MODULE_BYTES: number;

/** A module that declares one function type, whose result is a SIMD vector. */
const SIMD_PROBE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);

export async function loadModule(): Promise<WebAssembly.Module> {
  if (!globalThis.WebAssembly?.validate(SIMD_PROBE)) {
    throw new Error("it needs WebAssembly SIMD, which this browser lacks or has turned off");
  }
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      received += chunk.length;
      showProgress("Downloading gridcast…", received / MODULE_BYTES);
      stream.enqueue(chunk);
    },
  });
  let module: WebAssembly.Module;
  try {
    const response = await fetch(new URL(address, import.meta.url));
    if (!response.ok || !response.body) {
      throw new Error(`the server answered ${response.status}`);
    }
    // A response of our own has the right type, whatever the server calls the file.
    const headers = { "Content-Type": "application/wasm" };
    module = await WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
  } catch (error) {
    const cause = received > 0 ? "it was cut short or damaged" : messageOf(error);
    throw received === MODULE_BYTES ? error : new Error(`its download failed (${cause}). Check the connection`);
  }
  await init({ module_or_path: module });
  return module;
}

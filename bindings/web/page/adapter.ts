// What this browser offers by WebGPU.

export interface Adapter {
  name: string;
  isSoftware: boolean;
}

export const NO_ADAPTER = isSecureContext
  ? "This browser offers no WebGPU adapter"
  : "Browsers offer WebGPU only to pages on HTTPS or localhost";

export async function findAdapter(): Promise<Adapter | null> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (!adapter) {
    return null;
  }
  const { description, vendor, architecture, isFallbackAdapter } = adapter.info;
  const name = description || `${vendor} ${architecture}`.trim() || "an unnamed adapter";
  // Browsers do not call every software adapter a fallback.
  return { name, isSoftware: isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|warp|basic render/i.test(name) };
}

export function title(adapter: Adapter): string {
  return adapter.isSoftware ? `${adapter.name} (software)` : adapter.name;
}

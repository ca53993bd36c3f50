// A small map in the part of a link after its #, which browsers never send to a server.

import * as check from "valibot";
import { BUILTIN, encode, filesOf, newProject, type Project, paintingOf, textOf, withPainting } from "./project.ts";

/** Chat programs cut longer links. */
const LONGEST_MAP = 8000;
const MOST_UNPACKED_BYTES = 4 << 20;

const PackedMap = check.object({
  name: check.string(),
  /** Empty for the built-in level as it comes. */
  texts: check.array(check.tuple([check.string(), check.string()])),
  options: check.object({
    walls: check.string(),
    level: check.string(),
    wallSymbols: check.string(),
    unknownSolid: check.boolean(),
  }),
  painting: check.array(check.number()),
});

/** Null if the map is too large for a link, or uses a file that is not text. `used` names its files. */
export async function packMap(good: Project, used: string[]): Promise<string | null> {
  const files = filesOf(good);
  const isBuiltin = good.files === null && good.edits.size === 0;
  const texts = isBuiltin ? [] : used.map((name) => [name, textOf(files.get(name))]);
  const painting = [...paintingOf(good)];
  const json = encode(JSON.stringify({ name: good.name, texts, options: good.options, painting }));
  if (texts.some(([, text]) => text === null) || json.length > MOST_UNPACKED_BYTES) {
    return null;
  }
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  if (bytes.length > (LONGEST_MAP * 3) / 4) {
    return null;
  }
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (part) => part.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

export async function unpackMap(packed: string): Promise<Project> {
  // The limit on its length also bounds what it can swell to.
  const unpacked = packed.length > LONGEST_MAP ? null : await unpack(packed).catch(() => null);
  const parsed = check.safeParse(PackedMap, unpacked);
  if (!parsed.success) {
    throw new Error("The map in this link is damaged. Perhaps the link was cut short.");
  }
  const { name, texts, options, painting } = parsed.output;
  const files = new Map(texts.map(([file, text]) => [file, encode(text)]));
  const project = files.size > 0 ? { ...newProject(files, name), options } : BUILTIN;
  return withPainting(project, Int32Array.from(painting));
}

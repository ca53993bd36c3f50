// What goes into the part of a link after its #, which browsers never send to a server.

import * as check from "valibot";
import { migratePainting } from "./format-2.ts";
import { BUILTIN, encode, newProject, type Project, paintingOf, textOf, withPainting } from "./project.ts";

/** Chat programs cut longer links. */
const LONGEST_PART = 8000;
const MOST_UNPACKED_BYTES = 4 << 20;

const Whole = check.pipe(check.number(), check.integer(), check.minValue(0), check.maxValue(2 ** 31 - 1));
const Brush = check.union([check.picklist(["wall", "erase", "clear"]), check.object({ key: check.string() })]);
const Painting = check.object({
  strokes: check.array(check.object({ brush: Brush, floor: Whole, cells: check.array(check.tuple([Whole, Whole])) })),
  resistance: check.nullable(check.number()),
});
const PaintingOfFormat2 = check.pipe(
  check.array(Whole),
  check.transform((numbers) => migratePainting(numbers)),
);
const PackedMap = check.object({
  name: check.string(),
  /** Empty for the built-in level as it comes. */
  texts: check.array(check.tuple([check.string(), check.string()])),
  options: check.object({
    walls: check.string(),
    level: check.string(),
    wallSymbols: check.string(),
    emptyTiles: check.optional(check.string(), ""),
    unknownSolid: check.boolean(),
  }),
  painting: check.optional(check.union([PaintingOfFormat2, Painting])),
});

/** Null if it is too large for a link. */
export async function pack(value: unknown): Promise<string | null> {
  const json = encode(JSON.stringify(value));
  if (json.length > MOST_UNPACKED_BYTES) {
    return null;
  }
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  if (bytes.length > (LONGEST_PART * 3) / 4) {
    return null;
  }
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Null if it is damaged. */
export async function unpack(packed: string): Promise<unknown> {
  try {
    // The limit on its length also bounds what it can swell to.
    const base64 = packed.slice(0, LONGEST_PART).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (part) => part.charCodeAt(0));
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  } catch {
    return null;
  }
}

/** Null if the map is too large for a link, or uses a file that is not text. `used` names its files. */
export async function packMap(good: Project, used: string[]): Promise<string | null> {
  const isBuiltin = good.files === null && good.edits.size === 0;
  const texts = isBuiltin ? [] : used.map((name) => [name, textOf(good, name)]);
  const isText = texts.every(([, text]) => text !== null);
  return isText ? pack({ name: good.name, texts, options: good.options, painting: paintingOf(good) }) : null;
}

export async function unpackMap(packed: string): Promise<Project> {
  const parsed = check.safeParse(PackedMap, await unpack(packed));
  if (!parsed.success) {
    throw new Error("The map in this link is damaged. Perhaps the link was cut short.");
  }
  const { name, texts, options, painting } = parsed.output;
  const files = new Map(texts.map(([file, text]) => [file, encode(text)]));
  return withPainting(files.size > 0 ? { ...newProject(files, name), options } : BUILTIN, painting);
}

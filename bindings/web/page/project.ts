// A set of the user's files, the map chosen among them, and what has been typed over them.

import { builtinText, Level, type ReadOptions } from "#gridcast";

export type Bytes = Uint8Array<ArrayBuffer>;
export type Files = Map<string, Bytes>;

export interface Project {
  /** Null for the built-in level, so that a visitor always gets today's. */
  files: Files | null;
  name: string;
  edits: Map<string, string>;
  options: ReadOptions;
}

export const USUAL_OPTIONS: ReadOptions = { walls: "", level: "", wallSymbols: "", unknownSolid: false };
const BUILTIN_NAME = "castle.toml";
const LONGEST_TEXT = 2 << 20;

/** What may be a map, the likeliest first. An image beside another kind of map is one of its textures. */
const MAP_NAMES = [
  /\.(toml|tmx|tmj|ldtk|cub|ya?ml|map)$/i,
  /^(?!.*(^|\/)(readme|licen[cs]e|vacant-ids)).*\.(json|txt|csv|js)$/i,
  /\.(png|pgm|pbm|ppm|pnm|bmp|gif|jpe?g|xpm)$/i,
];

export function builtinProject(): Project {
  return { files: null, name: BUILTIN_NAME, edits: new Map(), options: USUAL_OPTIONS };
}

export function projectOf(files: Files): Project {
  return { files, name: mapsAmong(files)[0] ?? "", edits: new Map(), options: USUAL_OPTIONS };
}

/** A file's name without its folders. */
export function leaf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

export function encode(text: string): Bytes {
  return new TextEncoder().encode(text);
}

export function filesOf({ files, edits }: Project): Files {
  const all: Files = new Map(files ?? [[BUILTIN_NAME, encode(builtinText())]]);
  for (const [name, text] of edits) {
    all.set(name, encode(text));
  }
  return all;
}

export function mapsAmong(files: Files): string[] {
  const rank = (name: string): number => {
    const found = MAP_NAMES.findIndex((pattern) => pattern.test(name));
    return found < 0 ? MAP_NAMES.length : found;
  };
  const depth = (name: string): number => name.split("/").length;
  return [...files.keys()].sort(
    (a, b) => rank(a) - rank(b) || depth(a) - depth(b) || a.localeCompare(b, "en", { numeric: true }),
  );
}

/** Null unless the file is text, and short enough to edit. */
export function textOf(bytes: Bytes | undefined): string | null {
  if (!bytes || bytes.length > LONGEST_TEXT || bytes.includes(0)) {
    return null;
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function isSameMap(one: Project, other: Project): boolean {
  return one.files === other.files && one.name === other.name && one.options.level === other.options.level;
}

export function read(project: Project): Level {
  return new Level(filesOf(project), project.name, project.options);
}

// A set of the user's files, the map chosen among them, and what has been typed over them.

import { builtinText, Level, type Reading, type ReadOptions } from "#gridcast";

export type Bytes = Uint8Array<ArrayBuffer>;
export type Files = Map<string, Bytes>;

export interface Project {
  /** Null for the built-in level, so that a visitor always gets today's. */
  files: Files | null;
  name: string;
  edits: Map<string, string>;
  options: ReadOptions;
  /** The lab's, for each map and level among the files. */
  paintings: Map<string, Int32Array>;
}

export const USUAL_OPTIONS: ReadOptions = { walls: "", level: "", wallSymbols: "", unknownSolid: false };
const BUILTIN_NAME = "castle.toml";
const LONGEST_TEXT = 2 << 20;

/** What may be a map, the likeliest first. An image beside another kind of map is one of its textures. */
const MAP_NAMES = [
  /\.(toml|tmx|tmj|ldtk|cub|ya?ml|map)$/i,
  /^(?!.*(^|\/)(readme|licen[cs]e|vacant-ids|gridcast-manifest)).*\.(json|txt|csv|js|lua)$/i,
  /\.(png|pgm|pbm|ppm|pnm|bmp|gif|jpe?g)$/i,
];
const IMAGES = 2;
const MOST_TRIED = 8;

export function newProject(files: Files | null, name: string): Project {
  return { files, name, edits: new Map(), options: USUAL_OPTIONS, paintings: new Map() };
}

/** Projects are never changed in place, so one serves for every visit. */
export const BUILTIN = newProject(null, BUILTIN_NAME);

function opens(project: Project): boolean {
  const level = read(project);
  const { error } = level.reading();
  level.free();
  return error === null;
}

/** Chooses the first map of the likeliest kind that opens. */
export function projectOf(files: Files): Project {
  const [first = "", ...others] = mapsAmong(files);
  const rivals = others.filter((name) => rank(name) === rank(first)).slice(0, MOST_TRIED);
  const chosen = rivals.length > 0 ? [first, ...rivals].find((name) => opens(newProject(files, name))) : first;
  return newProject(files, chosen ?? first);
}

/** The project with files that it asked for added or renewed. Null if there are none, or another map is among them. */
export function withParts(project: Project, files: Files, { used, missing }: Reading): Project | null {
  const wanted = [...used.filter((name) => name !== project.name), ...missing];
  const parts = filesOf({ ...project, edits: new Map() });
  let isPart = false;
  for (const [name, bytes] of files) {
    const places = wanted.includes(name) ? [name] : wanted.filter((place) => leaf(place) === leaf(name));
    if (places.length === 0 && rank(name) < IMAGES) {
      return null;
    }
    isPart ||= places.length > 0;
    // Which of two places a file is meant for is not guessed.
    parts.set(places.length === 1 ? (places[0] ?? name) : name, bytes);
  }
  return isPart ? { ...project, files: parts } : null;
}

function mapKey({ name, options }: Project): string {
  return JSON.stringify([name, options.level]);
}

export function paintingOf(project: Project): Int32Array {
  return project.paintings.get(mapKey(project)) ?? new Int32Array();
}

export function withPainting(project: Project, painting: Int32Array): Project {
  return { ...project, paintings: new Map(project.paintings).set(mapKey(project), painting) };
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

function rank(name: string): number {
  const found = MAP_NAMES.findIndex((pattern) => pattern.test(name));
  return found < 0 ? MAP_NAMES.length : found;
}

export function mapsAmong(files: Files): string[] {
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
  return one.files === other.files && mapKey(one) === mapKey(other);
}

export function read(project: Project): Level {
  return new Level(filesOf(project), project.name, project.options);
}

// A set of the user's files, the map chosen among them, and what has been typed and painted over them.

import { builtinText, Level, type Painting, type ReadOptions } from "#gridcast";

export type Bytes = Uint8Array<ArrayBuffer>;
export type Files = Map<string, Bytes>;

export interface Project {
  /** Null for the built-in level, so that a visitor always gets today's. */
  files: Files | null;
  name: string;
  edits: Map<string, string>;
  options: ReadOptions;
  /** Those of the other maps among the files that have been open. */
  otherOptions: Map<string, ReadOptions>;
  /** The lab's, for each map and level among the files. */
  paintings: Map<string, Painting>;
}

export const USUAL_OPTIONS: ReadOptions = {
  walls: "",
  level: "",
  wallSymbols: "",
  emptyTiles: "",
  unknownSolid: false,
};
const BUILTIN_NAME = "castle.toml";
const LONGEST_TEXT = 2 << 20;

export function newProject(files: Files | null, name: string): Project {
  return { files, name, edits: new Map(), options: USUAL_OPTIONS, otherOptions: new Map(), paintings: new Map() };
}

/** Projects are never changed in place, so one serves for every visit. */
export const BUILTIN = newProject(null, BUILTIN_NAME);

/** The project with another of its files as its map. */
export function withMap(project: Project, name: string): Project {
  const otherOptions = new Map(project.otherOptions).set(project.name, project.options);
  const options = otherOptions.get(name) ?? USUAL_OPTIONS;
  otherOptions.delete(name);
  return { ...project, name, options, otherOptions };
}

function mapKey({ name, options }: Project): string {
  return JSON.stringify([name, options.level]);
}

export function paintingOf(project: Project): Painting | undefined {
  return project.paintings.get(mapKey(project));
}

export function withPainting(project: Project, painting: Painting | undefined): Project {
  const paintings = new Map(project.paintings);
  if (painting) {
    paintings.set(mapKey(project), painting);
  } else {
    paintings.delete(mapKey(project));
  }
  return { ...project, paintings };
}

/** The project without what was typed over some files, or painted on them. */
export function withoutEditsOf(project: Project, names: string[]): Project {
  const edits = new Map([...project.edits].filter(([name]) => !names.includes(name)));
  const paintings = new Map([...project.paintings].filter(([key]) => !names.includes(JSON.parse(key)[0])));
  return { ...project, edits, paintings: paintings.size < project.paintings.size ? paintings : project.paintings };
}

/** Whether anything has been typed, painted or chosen. */
export function hasEdits({ edits, paintings, options, otherOptions }: Project): boolean {
  const isChosen = [options, ...otherOptions.values()].some((chosen) => Object.values(chosen).some(Boolean));
  return edits.size > 0 || isChosen || [...paintings.values()].some(({ strokes }) => strokes.length > 0);
}

export function paintedCells(project: Project): number {
  const strokes = paintingOf(project)?.strokes ?? [];
  return new Set(strokes.flatMap(({ floor, cells }) => cells.map((cell) => `${cell},${floor}`))).size;
}

/** Its map's name, and whether that is no longer as it came. */
export function titleOf(project: Project): string {
  const changes = [project.edits.size > 0 && "edited", paintedCells(project) > 0 && "painted"].filter(Boolean);
  return changes.length > 0 ? `${project.name} as ${changes.join(" and ")}` : project.name;
}

/** A file's name without its folders. */
export function leaf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

export function encode(text: string): Bytes {
  return new TextEncoder().encode(text);
}

/** As they came. */
export function originalsOf({ files }: Project): Files {
  return files ?? new Map([[BUILTIN_NAME, encode(builtinText())]]);
}

export function filesOf(project: Project): Files {
  const typed = Array.from(project.edits, ([name, text]): [string, Bytes] => [name, encode(text)]);
  return new Map([...originalsOf(project), ...typed]);
}

/** Null unless the file is text, and short enough to edit. */
export function textOf(project: Project, name: string): string | null {
  const typed = project.edits.get(name);
  const bytes = originalsOf(project).get(name);
  if (typed !== undefined || !bytes || bytes.length > LONGEST_TEXT || bytes.includes(0)) {
    return typed ?? null;
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** Whether one is the other with more typed, chosen or dropped in, so that they have one painting between them. */
export function isSameProject(one: Project, other: Project): boolean {
  return one.files === other.files || one.paintings === other.paintings;
}

/** Whether its map has been painted under another choice of level. */
export function hasOtherPaintings(project: Project): boolean {
  const isOther = (key: string): boolean => key !== mapKey(project) && JSON.parse(key)[0] === project.name;
  return [...project.paintings].some(([key, { strokes }]) => isOther(key) && strokes.length > 0);
}

export function isSameMap(one: Project, other: Project): boolean {
  return one.files === other.files && mapKey(one) === mapKey(other);
}

export function read(project: Project): Level {
  return new Level(filesOf(project), project.name, project.options);
}

export function withLevel<T>(project: Project, use: (level: Level) => T): T {
  const level = read(project);
  try {
    return use(level);
  } finally {
    level.free();
  }
}

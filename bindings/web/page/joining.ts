// What becomes of files that are opened while a project is up: they join it, or make a project of their own.

import { chooseMap, type Reading } from "#gridcast";
import {
  type Files,
  leaf,
  newProject,
  originalsOf,
  type Project,
  withLevel,
  withMap,
  withoutEditsOf,
} from "./project.ts";

export interface Joined {
  project: Project;
  /** Whether it still has all that was typed and painted. */
  keepsEdits: boolean;
  /** What the user might not expect. */
  remark?: string;
}

const IMAGE = /\.(png|jpe?g|gif|bmp|xpm)$/i;

/** The one of `places` that a file is meant for. Which of two is not guessed. */
function placeOf(name: string, places: string[]): string | undefined {
  const alike = places.includes(name) ? [name] : places.filter((place) => leaf(place) === leaf(name));
  return alike.length === 1 ? alike[0] : undefined;
}

/** Files that are picked one by one have lost their folders, so `place` gives each its name in the project. */
function joined(project: Project, files: Files, place: (name: string) => string): Joined {
  const placed: Files = new Map(Array.from(files, ([name, bytes]) => [place(name), bytes]));
  const rest = withoutEditsOf(project, [...placed.keys()]);
  const keepsEdits = rest.edits.size === project.edits.size && rest.paintings.size === project.paintings.size;
  return { project: { ...rest, files: new Map([...originalsOf(project), ...placed]) }, keepsEdits };
}

/** `reading` is the project's. */
export function join(project: Project, { used, missing }: Reading, files: Files): Joined {
  const { name, isSure, broken } = chooseMap(files);
  const names = [...files.keys()];
  const had = [...originalsOf(project).keys()];
  const wanted = [...new Set([...used, ...missing])];
  const folder = project.name.slice(0, -leaf(project.name).length);
  const asksFor = (file: string): boolean => wanted.some((place) => leaf(place) === leaf(file));
  if (name === project.name || name === leaf(project.name)) {
    return joined(project, files, (file) => (file === name ? project.name : (placeOf(file, wanted) ?? file)));
  }
  if (!isSure && names.some(asksFor)) {
    return joined(project, files, (file) => placeOf(file, wanted) ?? file);
  }
  const isWritingLevel = /\.toml$/i.test(project.name) && (project.files !== null || project.edits.size > 0);
  if (isWritingLevel && names.every((file) => IMAGE.test(file))) {
    const remark = `The level can now name "${name}" as a texture. To open it as a map instead, choose it under “Map”.`;
    return { ...joined(project, files, (file) => folder + file), remark };
  }
  const alone = newProject(files, name);
  // A folder is a project of its own, whatever it lacks.
  const lacks = isSure && name === leaf(name) ? withLevel(alone, (level) => level.reading().missing) : [];
  const borrowed = lacks.flatMap((part) => placeOf(part, had) ?? []);
  if (borrowed.length > 0) {
    const place = (file: string): string => placeOf(file, had) ?? folder + file;
    const { project: all, keepsEdits } = joined(project, files, place);
    const remark = `${name} has joined the project that was open, and uses its ${borrowed[0]}.`;
    return { project: withMap(all, place(name)), keepsEdits, remark };
  }
  const remark = broken[0] && `No map can be read from ${broken[0]}, so ${name} is open. “Map” lists both.`;
  return { project: alone, keepsEdits: false, remark };
}

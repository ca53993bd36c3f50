// What becomes of files that are opened while a project is up: they join it, or make a project of their own.

import { chooseMap, type Reading } from "#gridcast";
import { type Files, leaf, newProject, originalsOf, type Project, withLevel, withoutEditsOf } from "./project.ts";

export interface Joined {
  project: Project;
  /** Whether it has the same map as before, though perhaps a newer version. */
  isSameMap: boolean;
  /** Whether it still has all that was typed and painted. */
  keepsEdits: boolean;
  /** A file that seemed likelier to be the map, but does not open. */
  broken?: string;
}

/** The one of `places` that a file is meant for. Which of two is not guessed. */
function placeOf(name: string, places: string[]): string | undefined {
  const alike = places.includes(name) ? [name] : places.filter((place) => leaf(place) === leaf(name));
  return alike.length === 1 ? alike[0] : undefined;
}

function joined(project: Project, files: Files, name: string): Joined {
  const rest = withoutEditsOf(project, [...files.keys()]);
  const keepsEdits = rest.edits.size === project.edits.size && rest.paintings.size === project.paintings.size;
  const isSameMap = name === project.name;
  const all = new Map([...originalsOf(project), ...files]);
  const { options } = isSameMap ? project : newProject(all, name);
  return { project: { ...rest, files: all, name, options }, isSameMap, keepsEdits };
}

/** `reading` is the project's. */
export function join(project: Project, { used, missing }: Reading, files: Files): Joined {
  const { name, isSure, broken } = chooseMap(files);
  const had = [...originalsOf(project).keys()];
  const wanted = [...new Set([...used, ...missing])];
  // Files that are picked one by one have lost their folders.
  const moved = (place: (name: string) => string): Files =>
    new Map(Array.from(files, ([name, bytes]) => [place(name), bytes]));
  const asksFor = (name: string): boolean => wanted.some((place) => leaf(place) === leaf(name));
  const isNewerMap = name === project.name || name === leaf(project.name);
  if (isNewerMap || (!isSure && [...files.keys()].some(asksFor))) {
    const place = (file: string): string =>
      isNewerMap && file === name ? project.name : (placeOf(file, wanted) ?? file);
    return joined(project, moved(place), project.name);
  }
  const alone = newProject(files, name);
  const lacks = isSure ? withLevel(alone, (level) => level.reading().missing) : [];
  if (!lacks.some((part) => placeOf(part, had))) {
    return { project: alone, isSameMap: false, keepsEdits: false, broken: broken[0] };
  }
  // Another map that needs this project's tilesets goes beside its map.
  const folder = project.name.slice(0, -leaf(project.name).length);
  const place = (file: string): string => placeOf(file, had) ?? folder + leaf(file);
  return joined(project, moved(place), place(name));
}

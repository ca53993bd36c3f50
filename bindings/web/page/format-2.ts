// Brings up to date what format 2 kept in the browser and put into links.

import type { Brush, Painting, ReadOptions, Stroke } from "#gridcast";
import { type Project, USUAL_OPTIONS } from "./project.ts";

export interface OldProject extends Omit<Project, "options" | "otherOptions" | "paintings"> {
  options: Omit<ReadOptions, "emptyTiles">;
  paintings: Map<string, Int32Array>;
}

const WALL_RESISTANCE = 3;

/** It had three numbers for each cell: x, y, and 1 for a wall. Walls and erased cells alike stood on the empty tile. */
export function migratePainting(numbers: ArrayLike<number>): Painting {
  const cells = Array.from({ length: numbers.length / 3 }, (_, index) =>
    [0, 1, 2].map((part) => numbers[3 * index + part] ?? 0),
  );
  const stroke = (brush: Brush, chosen: number[][]): Stroke[] =>
    chosen.length > 0 ? [{ brush, floor: 0, cells: chosen.map(([x = 0, y = 0]) => [x, y]) }] : [];
  const walls = cells.filter(([, , isWall]) => isWall === 1);
  return { strokes: [...stroke("clear", cells), ...stroke("wall", walls)], resistance: WALL_RESISTANCE };
}

export function migrateProject(old: OldProject): Project {
  const paintings = new Map(Array.from(old.paintings, ([map, numbers]) => [map, migratePainting(numbers)]));
  return { ...old, options: { ...USUAL_OPTIONS, ...old.options }, otherOptions: new Map(), paintings };
}

// Small maps to start from.

import floors from "../../../assets/levels/floors.toml";
import light from "../../../assets/levels/light.toml";
import mirrors from "../../../assets/levels/mirrors.toml";
import slopes from "../../../assets/levels/slopes.toml";
import { BUILTIN, encode, newProject, type Project } from "./project.ts";

const NEW_GRID = `############
#..........#
#..##..#...#
#P.........#
#..##..#...#
#..........#
############
`;

function projectFor(name: string, text: string): Project {
  return newProject(new Map([[name, encode(text)]]), name);
}

export const STARTERS: [title: string, project: () => Project][] = [
  ["New grid", () => projectFor("grid.txt", NEW_GRID)],
  ["Floors", () => projectFor("floors.toml", floors)],
  ["Slopes", () => projectFor("slopes.toml", slopes)],
  ["Mirrors", () => projectFor("mirrors.toml", mirrors)],
  ["Light", () => projectFor("light.toml", light)],
  ["Built-in level", () => BUILTIN],
];

// The panel "Your map": its text, messages, choices and downloads.

import { type Reading, type ReadOptions, unzip } from "#gridcast";
import { attempt, download, element, make, notify, onClick, setValue } from "./dom.ts";
import { gatherDropped, gatherPicked } from "./gather.ts";
import { BUILTIN, encode, type Files, filesOf, leaf, mapsAmong, projectOf, textOf, USUAL_OPTIONS } from "./project.ts";
import type { Workshop } from "./workshop.ts";

const TYPING_PAUSE_MS = 200;
const LEVEL_IN_ARCHIVE = "level.toml";
const MOST_LEVEL_BYTES = 1 << 30;
const NUMBERS_A_PAINTED_CELL = 3;
const NEW_GRID = `############
#..........#
#..##..#...#
#P.........#
#..##..#...#
#..........#
############
`;

const text = element("text", HTMLTextAreaElement);
const lineNumbers = element("line-numbers", HTMLPreElement);
const mapName = element("map-name", HTMLSelectElement);
const fields = {
  walls: element("walls", HTMLInputElement),
  level: element("level", HTMLInputElement),
  wallSymbols: element("wall-symbols", HTMLInputElement),
};
const unknownSolid = element("unknown-solid", HTMLInputElement);

function numberLines(wrong: number | null): void {
  const numbers = text.value.split("\n").map((_, index) => `${index + 1}\n`);
  const at = wrong ?? numbers.length + 1;
  const mark = wrong === null ? "" : make("mark", "", numbers[at - 1] ?? "");
  lineNumbers.replaceChildren(numbers.slice(0, at - 1).join(""), mark, numbers.slice(at).join(""));
  lineNumbers.scrollTop = text.scrollTop;
}

function goToLine(line: number): void {
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  text.scrollTop = (text.scrollHeight * (line - 0.5)) / lines.length - text.clientHeight / 2;
}

function messages({ error, line, size, warnings }: Reading, name: string, goodName: string): HTMLElement[] {
  if (error === null) {
    const opened = make("p", "good", `${name} is open: ${size.join("×")} cells.`);
    return [opened, ...warnings.map((warning) => make("p", "caution", warning))];
  }
  const shown = make("p", "", make("span", "bad", `${error}.`), ` The last good ${goodName} stays up. `);
  if (line !== null && !text.disabled) {
    const button = make("button", "", `Go to line ${line}`);
    button.addEventListener("click", () => goToLine(line));
    shown.append(button);
  }
  return [shown];
}

function show({ work: { draft, good }, reading, painting }: Workshop): void {
  const files = filesOf(draft);
  const source = draft.edits.get(draft.name) ?? textOf(files.get(draft.name));
  mapName.replaceChildren(...mapsAmong(files).map((name) => new Option(name, name, false, name === draft.name)));
  text.disabled = source === null;
  text.placeholder = source === null ? "This file is not text, or is too long to edit here." : "";
  text.setAttribute("aria-invalid", `${reading.error !== null}`);
  setValue(text, source ?? "");
  numberLines(reading.line);
  const painted = painting.length / NUMBERS_A_PAINTED_CELL;
  const asides = painted > 0 ? [make("p", "aside", `Cells painted in the lab lie over the text: ${painted}.`)] : [];
  element("messages", HTMLElement).replaceChildren(...messages(reading, draft.name, good.name), ...asides);
  for (const name of ["walls", "level", "wallSymbols"] as const) {
    setValue(fields[name], draft.options[name]);
  }
  unknownSolid.checked = draft.options.unknownSolid;
  element("download-text", HTMLButtonElement).disabled = source === null;
  element("options", HTMLDetailsElement).open ||= / --[a-z]/.test(reading.error ?? "");
}

function chosenOptions(): ReadOptions {
  const { walls, level, wallSymbols } = fields;
  return { walls: walls.value, level: level.value, wallSymbols: wallSymbols.value, unknownSolid: unknownSolid.checked };
}

/** A level with textures of its own needs them beside it, so it comes as an archive. */
function downloadLevel({ level, work, reading, painting }: Workshop): void {
  const archive = new Uint8Array(level.toBytes(painting));
  const parts = unzip(archive, MOST_LEVEL_BYTES);
  const alone = [...parts.keys()].some((name) => name.endsWith(".png")) ? undefined : parts.get(LEVEL_IN_ARCHIVE);
  download(`${leaf(work.good.name).replace(/\.[^.]*$/, "")}.${alone ? "toml" : "zip"}`, alone ?? archive);
  if (reading.error !== null) {
    notify("The text has an error, so that is the last good level. “Download the text” gives what you typed.");
  }
}

function listenToDrops(take: (files: Promise<Files>) => void): void {
  const mark = (isDropping: boolean): boolean => document.body.classList.toggle("dropping", isDropping);
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      mark(true);
    }
  });
  addEventListener("dragleave", (event) => event.relatedTarget === null && mark(false));
  addEventListener("drop", (event) => {
    mark(false);
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      take(gatherDropped(event.dataTransfer));
    }
  });
}

export function connectEditor(workshop: Workshop, reveal: () => void): void {
  let pause: number | undefined;

  function readSoon(): void {
    clearTimeout(pause);
    pause = setTimeout(() => attempt(() => workshop.readDraft()), TYPING_PAUSE_MS);
  }

  function take(files: Promise<Files>): void {
    reveal();
    attempt(async () => workshop.take(await files));
  }

  workshop.onChange = (): void => show(workshop);
  text.addEventListener("scroll", () => lineNumbers.scrollTo(0, text.scrollTop));
  text.addEventListener("input", () => {
    const { edits, name } = workshop.work.draft;
    workshop.amend({ edits: new Map(edits).set(name, text.value) });
    readSoon();
  });
  for (const field of [...Object.values(fields), unknownSolid]) {
    field.addEventListener("change", () => {
      workshop.amend({ options: chosenOptions() });
      readSoon();
    });
  }
  mapName.addEventListener("change", () => {
    workshop.amend({ name: mapName.value, options: USUAL_OPTIONS });
    attempt(() => workshop.readDraft());
  });
  for (const id of ["files", "folder"]) {
    const input = element(id, HTMLInputElement);
    onClick(`pick-${id}`, () => input.click());
    input.addEventListener("change", () => {
      if (input.files?.length) {
        take(gatherPicked(input.files));
      }
      // So that the same file can be picked again once it has been mended.
      input.value = "";
    });
  }
  listenToDrops(take);
  onClick("new-grid", () => workshop.open(projectOf(new Map([["grid.txt", encode(NEW_GRID)]]))));
  onClick("builtin", () => workshop.open(BUILTIN));
  onClick("download-level", () => downloadLevel(workshop));
  onClick("download-text", () => download(leaf(workshop.work.draft.name), text.value));
}

// What the reader says of a map, and the line that each message is about.

import type { Reading } from "#gridcast";
import { button, make } from "./dom.ts";
import { hasOtherPaintings, isSameProject, leaf, type Project, paintedCells, paintingOf, textOf } from "./project.ts";
import type { Workshop } from "./workshop.ts";

export interface Place {
  file: string;
  line: number;
}

/** A message starts with the files that led to its fault, and names its line after them. */
export function placeOf(message: string, project: Project, { used }: Reading): Place | undefined {
  const parts = message.split(": ");
  const named = (part: string): string | undefined =>
    used.find((name) => name === part) ?? used.find((name) => name === leaf(part));
  const files = parts.findIndex((part) => !named(part));
  const file = named(parts[files - 1] ?? "") ?? project.name;
  const line = /\blines? (\d+)/.exec(parts.slice(files).join())?.[1];
  return line && textOf(project, file) !== null ? { file, line: Number(line) } : undefined;
}

function paintingNotes({ work: { good }, level }: Workshop): HTMLElement[] {
  const { keys } = level.reading();
  const brushes = (paintingOf(good)?.strokes ?? []).map(({ brush }) => brush);
  const gone = new Set(
    brushes.flatMap((brush) => (typeof brush === "string" || keys.includes(brush.key) ? [] : brush.key)),
  );
  const count = paintedCells(good);
  return [
    ...(count > 0 ? [make("p", "aside", `Cells painted in the lab lie over the text: ${count}.`)] : []),
    ...(hasOtherPaintings(good) ? [make("p", "aside", "Each choice of “LDtk level” has a painting of its own.")] : []),
    ...Array.from(gone, (key) =>
      make("p", "caution", `What was painted with “${key}” is hidden until the legend has that key again.`),
    ),
  ];
}

export function messagesFor(workshop: Workshop, goTo: (place: Place) => void): HTMLElement[] {
  const { draft, good } = workshop.work;
  const { reading } = workshop;
  const message = (text: string, className: string): HTMLElement => {
    const place = placeOf(text, draft, reading);
    const shown = place ? button(text, () => goTo(place)) : make("p", "", text);
    shown.className = className;
    shown.title = place ? `Go to line ${place.line}` : "";
    return shown;
  };
  const canGoBack = isSameProject(draft, good) && draft.name === good.name;
  const back = canGoBack ? [" ", button("Go back to it", () => workshop.goBack())] : [];
  const outcome =
    reading.error === null
      ? [make("p", "good", `${draft.name} is open: ${reading.size.join("×")} cells.`)]
      : [message(reading.error, "bad"), make("p", "aside", `The last good ${good.name} stays up.`, ...back)];
  return [...outcome, ...reading.warnings.map((warning) => message(warning, "caution")), ...paintingNotes(workshop)];
}

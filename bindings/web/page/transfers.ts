// The ways in which a map comes into the page, and leaves it.

import { unzip } from "#gridcast";
import { attempt, button, download, element, notify, onClick } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { gatherDropped, gatherPicked } from "./gather.ts";
import { type Files, leaf, textOf } from "./project.ts";
import { STARTERS } from "./starters.ts";
import type { Workshop } from "./workshop.ts";

const LEVEL_IN_ARCHIVE = "level.toml";
const MOST_LEVEL_BYTES = 1 << 30;

/** A level with textures of its own needs them beside it, so it comes as an archive. */
function downloadLevel(workshop: Workshop): void {
  workshop.settle();
  const { level, work, reading, painting } = workshop;
  const archive = new Uint8Array(level.toBytes(painting));
  const parts = unzip(archive, MOST_LEVEL_BYTES);
  const alone = [...parts.keys()].some((name) => name.endsWith(".png")) ? undefined : parts.get(LEVEL_IN_ARCHIVE);
  download(`${leaf(work.good.name).replace(/\.[^.]*$/, "")}.${alone ? "toml" : "zip"}`, alone ?? archive);
  if (reading.error !== null) {
    notify("The map has an error, so that is the last good level. “Download the text” gives what you typed.");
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

export function connectTransfers(workshop: Workshop, editor: Editor, reveal: () => void): void {
  function take(files: Promise<Files>): void {
    reveal();
    attempt(async () => workshop.take(await files));
  }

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
  element("starters", HTMLElement).append(
    ...STARTERS.map(([title, project]) => button(title, () => workshop.open(project()))),
  );
  onClick("download-level", () => downloadLevel(workshop));
  onClick("download-text", () => download(leaf(editor.file), textOf(workshop.work.draft, editor.file) ?? ""));
}

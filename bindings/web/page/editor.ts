// The text and the choices of the panel "Your map".

import { mapsAmong } from "#gridcast";
import { element, make, onClick, onInput, setText, setValue } from "./dom.ts";
import { messagesFor, type Place, placeOf } from "./messages.ts";
import { type Files, leaf, originalsOf, textOf, withMap } from "./project.ts";
import type { Workshop } from "./workshop.ts";

/** The ids of the fields for the reader's options that are text. */
const OPTION_FIELDS = { walls: "walls", level: "level", wallSymbols: "wall-symbols", emptyTiles: "empty-tiles" };

export class Editor {
  private readonly text = element("text", HTMLTextAreaElement);
  private readonly lineNumbers = element("line-numbers", HTMLPreElement);
  private readonly unknownSolid = element("unknown-solid", HTMLInputElement);
  /** A file that the map names, if a message has led there. */
  private part: string | undefined;
  /** The files that were last listed, and those of them that are marked as maps. */
  private listed: { files: Files; maps: string[] } | undefined;
  private wrongLine: number | undefined;

  constructor(private readonly workshop: Workshop) {
    const { text, unknownSolid } = this;
    const setOption = (name: string, value: string | boolean): void =>
      workshop.amend({ options: { ...workshop.work.draft.options, [name]: value } });
    workshop.onChange.push(() => this.show());
    text.addEventListener("scroll", () => this.lineNumbers.scrollTo(0, text.scrollTop));
    onInput("text", (typed) => {
      workshop.amend({ edits: new Map(workshop.work.draft.edits).set(this.file, typed) });
      this.numberLines();
    });
    for (const [name, id] of Object.entries(OPTION_FIELDS)) {
      onInput(id, (value) => setOption(name, value));
    }
    onInput("unknown-solid", () => setOption("unknownSolid", unknownSolid.checked));
    onInput("map-name", (name) => {
      this.part = undefined;
      workshop.amend(withMap(workshop.work.draft, name));
      workshop.settle();
    });
    onClick("leave-part", () => this.goTo({ file: workshop.work.draft.name, line: 1 }));
  }

  /** The one whose text shows. */
  get file(): string {
    return this.part ?? this.workshop.work.draft.name;
  }

  private show(): void {
    const { reading, work } = this.workshop;
    const { draft } = work;
    this.part = reading.used.find((name) => name === this.part && name !== draft.name);
    this.listFiles(originalsOf(draft), draft.name);
    element("messages", HTMLElement).replaceChildren(...messagesFor(this.workshop, (place) => this.goTo(place)));
    for (const [name, id] of Object.entries(OPTION_FIELDS)) {
      setValue(element(id, HTMLInputElement), draft.options[name as keyof typeof OPTION_FIELDS]);
    }
    this.unknownSolid.checked = draft.options.unknownSolid;
    element("options", HTMLDetailsElement).open ||= / --[a-z]/.test(reading.error ?? "");
    this.showText();
  }

  private listFiles(files: Files, open: string): void {
    const known = this.listed?.files === files ? this.listed.maps : mapsAmong(files);
    this.listed = { files, maps: known };
    const maps = new Set([open, ...known]);
    const group = (label: string, names: string[]): HTMLElement[] => {
      names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      // The name comes first, since a long path is cut short.
      const title = (name: string): string =>
        name === leaf(name) ? name : `${leaf(name)}, in ${name.slice(0, -leaf(name).length)}`;
      const made = make("optgroup", "", ...names.map((name) => new Option(title(name), name, false, name === open)));
      made.label = label;
      return names.length > 0 ? [made] : [];
    };
    const others = [...files.keys()].filter((name) => !maps.has(name));
    element("map-name", HTMLElement).replaceChildren(...group("Maps", [...maps]), ...group("Other files", others));
    setText("map-count", maps.size > 1 ? `One of ${maps.size} maps` : "");
  }

  private showText(): void {
    const { reading, work } = this.workshop;
    const source = textOf(work.draft, this.file);
    const fault = placeOf(reading.error ?? "", work.draft, reading);
    this.text.disabled = source === null;
    this.text.placeholder = source === null ? "This file is not text, or is too long to edit here." : "";
    this.text.setAttribute("aria-invalid", `${reading.error !== null}`);
    // A text area gives back its line ends as \n.
    const shown = source?.replace(/\r\n?/g, "\n") ?? "";
    if (this.text.value !== shown) {
      this.text.value = shown;
      this.text.setSelectionRange(0, 0);
      this.text.scrollTo(0, 0);
    }
    this.wrongLine = fault?.file === this.file ? fault.line : undefined;
    this.numberLines();
    element("download-text", HTMLButtonElement).disabled = source === null;
    element("part", HTMLElement).hidden = this.part === undefined;
    setText("part-name", `This is ${this.part}, which the map uses.`);
  }

  private numberLines(): void {
    const numbers = this.text.value.split("\n").map((_, index) => `${index + 1}\n`);
    const at = this.wrongLine ?? numbers.length + 1;
    const mark = this.wrongLine === undefined ? "" : make("mark", "", numbers[at - 1] ?? "");
    this.lineNumbers.replaceChildren(numbers.slice(0, at - 1).join(""), mark, numbers.slice(at).join(""));
    this.lineNumbers.scrollTop = this.text.scrollTop;
  }

  private goTo({ file, line }: Place): void {
    const { text } = this;
    this.part = file === this.workshop.work.draft.name ? undefined : file;
    this.showText();
    const lines = text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    text.focus();
    text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    text.scrollTo(0, (text.scrollHeight * (line - 0.5)) / lines.length - text.clientHeight / 2);
  }
}

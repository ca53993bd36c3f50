// The lab's panel, and the buttons over its picture.

import { type Count, type LabShown, methods } from "#gridcast";
import type { Display } from "./display.ts";
import { element, make, onClick, onInput, setText, setValue } from "./dom.ts";
import { connectPalette } from "./palette.ts";
import type { Workshop } from "./workshop.ts";

const SHOWING = { sight: 0, blast: 1, tiles: 2 };

export type Tool = "pin" | "paint" | "blast";

export function chosenTool(): Tool {
  return element("tool", HTMLSelectElement).value as Tool;
}

function swatchFor({ colour: [red, green, blue] }: Count): HTMLElement {
  const swatch = make("span", "swatch");
  swatch.style.background = `rgb(${red} ${green} ${blue})`;
  return swatch;
}

function showCounts({ counts, progress }: LabShown, cell: Int32Array): void {
  const working = progress < 1 ? [`Working: ${Math.floor(progress * 100)}% done`] : [];
  const figure = ({ count }: Count): string => (progress < 1 ? "…" : count.toLocaleString("en"));
  const rows = counts.map((each) =>
    make(
      "tr",
      "",
      make("th", "", swatchFor(each), each.label, make("small", "", each.meaning)),
      make("td", "", figure(each)),
    ),
  );
  const chips = counts.map((each) => make("span", "", swatchFor(each), `${each.label}: ${figure(each)}`));
  setText("legend-title", [`From cell ${cell.join(", ")}`, ...working].join(". "));
  element("lab-key", HTMLElement).replaceChildren(...chips, ...working.map((text) => make("span", "caution", text)));
  element("legend-rows", HTMLElement).replaceChildren(...rows);
  element("legend", HTMLElement).hidden = rows.length === 0;
}

export function connectLab(display: Display, workshop: Workshop): void {
  const { stage } = display;
  const tool = element("tool", HTMLSelectElement);
  const resistance = element("resistance", HTMLInputElement);
  const unbreakable = element("unbreakable", HTMLInputElement);
  const descriptions = methods().map(([, description]) => description);

  function show(lab: LabShown): void {
    const { method, radius, force } = stage.settings();
    const [undoable, redoable] = lab.history;
    showCounts(lab, stage.query());
    setText("method-description", descriptions[method] ?? "");
    setText("radius-value", `${radius}`);
    setText("force-value", `${force}`);
    setText("resistance-value", `${lab.resistance ?? "∞"}`);
    unbreakable.checked = lab.resistance === null;
    resistance.disabled = lab.resistance === null;
    setValue(resistance, `${lab.resistance ?? resistance.value}`);
    element("undo", HTMLButtonElement).disabled = undoable === 0;
    element("unpaint", HTMLButtonElement).disabled = !workshop.painting?.strokes.length;
    element("redo", HTMLButtonElement).disabled = redoable === 0;
  }

  function act(action: () => void): void {
    action();
    workshop.notePainting();
    display.redraw();
  }

  function setResistance(): void {
    act(() => stage.setResistance(unbreakable.checked ? undefined : resistance.valueAsNumber));
    display.set({ showing: SHOWING.blast });
  }

  // A finger that only means to look about should not paint.
  tool.value = matchMedia("(pointer: coarse)").matches ? "pin" : "paint";
  onInput(
    "tool",
    (chosen) => chosen !== "paint" && display.set({ showing: chosen === "blast" ? SHOWING.blast : SHOWING.sight }),
  );
  onInput("method", () => display.set({ showing: SHOWING.sight }));
  onInput("force", () => display.set({ showing: SHOWING.blast }));
  onInput("resistance", setResistance);
  onInput("unbreakable", setResistance);
  onClick("radius-down", () => display.set({ radius: stage.settings().radius - 1 }));
  onClick("radius-up", () => display.set({ radius: stage.settings().radius + 1 }));
  onClick("zoom-in", () => act(() => stage.press("Equal")));
  onClick("zoom-out", () => act(() => stage.press("Minus")));
  onClick("undo", () => act(() => stage.undo()));
  onClick("redo", () => act(() => stage.redo()));
  onClick("mend", () => act(() => stage.mend()));
  onClick("unpaint", () => workshop.unpaint());
  onClick("lab-screenshot", () => display.screenshot());
  connectPalette(workshop, (brush, isPicked) => {
    stage.setBrush(brush);
    if (isPicked) {
      tool.value = "paint";
      // One floor looks like another unless their textures show.
      display.set(typeof brush === "string" ? {} : { showing: SHOWING.tiles });
    }
  });
  display.onShown.push(({ lab }) => lab && show(lab));
}

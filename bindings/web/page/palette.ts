// The lab's brushes: three of its own, and the keys of the level's legend.

import type { Brush, Level } from "#gridcast";
import { canvasOf, element, make, setText } from "./dom.ts";
import type { Workshop } from "./workshop.ts";

const MOST_KEYS = 512;
const OWN: [Brush, title: string, description: string][] = [
  ["wall", "Wall", "a brick wall. Start on a wall to erase"],
  ["erase", "Erase", "floor like the neighbours’, in place of walls and furniture"],
  ["clear", "Clear", "the empty tile, or on an upper floor nothing at all"],
];

/** `choose` is told of each new brush, and whether the user picked it. */
export function connectPalette(workshop: Workshop, choose: (brush: Brush, isPicked: boolean) => void): void {
  const box = element("brushes", HTMLDetailsElement);
  let chosen: Brush = "wall";
  let offered: Level | undefined;

  function choice(brush: Brush, description: string, className: string, ...face: (Node | string)[]): HTMLElement {
    const radio = make("input", "");
    radio.type = "radio";
    radio.name = "brush";
    radio.ariaLabel = description;
    radio.checked = JSON.stringify(brush) === JSON.stringify(chosen);
    if (radio.checked) {
      setText("brush-name", description);
    }
    radio.addEventListener("click", () => {
      chosen = brush;
      setText("brush-name", description);
      choose(brush, true);
    });
    const label = make("label", className, radio, ...face);
    label.title = description;
    return label;
  }

  /** The legend's pictures are made only while they show, since every edit of the text brings a new legend. */
  function offer(): void {
    const { level } = workshop;
    const { keys } = level.reading();
    if (typeof chosen !== "string" && !keys.includes(chosen.key)) {
      chosen = "wall";
      choose(chosen, false);
    }
    const isSeen = box.open && document.body.dataset.view === "lab";
    if (level === offered) {
      return;
    }
    offered = isSeen ? level : undefined;
    const own = OWN.map(([brush, title, description]) => choice(brush, `${title}: ${description}`, "wide", title));
    const legend = keys.slice(0, isSeen ? MOST_KEYS : 0).flatMap((key, number) => {
      const sample = level.sample(number);
      return sample
        ? choice({ key }, `“${key}”: ${sample.description}`, "", canvasOf(sample.picture), make("span", "", key))
        : [];
    });
    element("palette", HTMLElement).replaceChildren(...own, ...legend);
    setText("palette-note", keys.length > MOST_KEYS ? `These are the first ${MOST_KEYS} of ${keys.length} keys.` : "");
  }

  workshop.onChange.push(offer);
  box.addEventListener("toggle", offer);
  new IntersectionObserver(offer).observe(box);
}

// The list of earlier edits.

import { attempt, button, canvasOf, element, make, notify } from "./dom.ts";
import { paintingOf, withLevel } from "./project.ts";
import { forget, type Label, labels, picturesOf, type Work } from "./shelf.ts";
import type { Workshop } from "./workshop.ts";

function draw({ draft, good }: Work): ImageData[] {
  for (const project of [draft, good]) {
    const pictures = withLevel(project, (level) => (level.reading().error ? [] : level.pictures(paintingOf(project))));
    if (pictures.length > 0) {
      return pictures;
    }
  }
  return [];
}

export function connectEarlier(workshop: Workshop): void {
  const list = element("earlier-list", HTMLElement);
  let cards = new Map<string, HTMLElement>();

  /** The button goes with its card, so the focus moves first. */
  function action(title: string, act: () => Promise<unknown>): HTMLElement {
    return button(title, async () => {
      element("map-name", HTMLElement).focus({ preventScroll: true });
      await act();
      await refresh();
    });
  }

  async function bringBack(label: Label): Promise<void> {
    if (!(await workshop.bringBack(label))) {
      notify("Another tab has changed that since. The list is now up to date.");
    }
  }

  async function remove(label: Label): Promise<void> {
    if (confirm(`Delete your edits of ${label[2]}?`)) {
      await forget(() => [label]);
      // The map that is up may have been a copy of that.
      workshop.keeper.saveWhole(workshop.work);
    }
  }

  function cardFor(label: Label): HTMLElement {
    const [time, , name] = label;
    const pictures = make("div", "pictures");
    const when = make("time", "aside", new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" }));
    const buttons = make(
      "div",
      "buttons",
      action("Bring back", () => bringBack(label)),
      action("Delete", () => remove(label)),
    );
    // Drawing means reading the map, so it waits until the card is seen.
    const watcher = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) {
        watcher.disconnect();
        attempt(async () => pictures.append(...(await picturesOf(label, draw)).map(canvasOf)));
      }
    });
    watcher.observe(pictures);
    return make("li", "card", pictures, make("div", "", make("p", "", name), when), buttons);
  }

  async function refresh(): Promise<void> {
    const all = await labels().catch(() => []);
    const shown = all.filter((label) => label[3] && !workshop.keeper.shows(label));
    if (shown.map(([, unique]) => unique).join() !== [...cards.keys()].join()) {
      cards = new Map(shown.map((label) => [label[1], cards.get(label[1]) ?? cardFor(label)]));
      list.replaceChildren(...cards.values());
    }
    element("earlier", HTMLElement).hidden = shown.length === 0;
  }

  workshop.keeper.onSaved = refresh;
  addEventListener("focus", refresh);
  refresh();
}

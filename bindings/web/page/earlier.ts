// The list of earlier edits.

import { element, notify, onClick } from "./dom.ts";
import { fetchWork, forget, type Label, labels } from "./shelf.ts";
import type { Workshop } from "./workshop.ts";

export function connectEarlier(workshop: Workshop): void {
  const list = element("earlier-list", HTMLSelectElement);
  let shown: Label[] = [];

  async function refresh(): Promise<void> {
    const all = await labels().catch(() => []);
    shown = all.filter(([, unique, , isEdited]) => isEdited && unique !== workshop.label?.[1]);
    const when = (time: number): string =>
      new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    list.replaceChildren(...shown.map(([time, , name]) => new Option(`${name}, ${when(time)}`)));
    element("earlier", HTMLElement).hidden = shown.length === 0;
  }

  function onChosen(id: string, action: (label: Label) => Promise<void>): void {
    onClick(id, async () => {
      const label = shown[list.selectedIndex];
      // The button may go with the last of the list.
      element("map-name", HTMLElement).focus();
      await (label && action(label));
      await refresh();
    });
  }

  onChosen("open-earlier", async (label) => {
    const work = await fetchWork(label);
    if (!work) {
      return notify("Another tab has changed that since. The list is now up to date.");
    }
    workshop.switchTo(work, [], label);
  });
  onChosen("forget-earlier", async (label) =>
    confirm(`Delete your edits of ${label[2]}?`) ? forget(label) : undefined,
  );
  workshop.onSaved = refresh;
  addEventListener("focus", refresh);
  refresh();
}

// The four views.

import { element } from "./dom.ts";

export const VIEWS = ["walk", "lab", "map", "gpu"] as const;
export type View = (typeof VIEWS)[number];

export class Tabs {
  view: View = "walk";

  constructor(private readonly onShow: (view: View) => void) {
    VIEWS.forEach((view, number) => {
      const tab = element(`${view}-tab`, HTMLButtonElement);
      const neighbours: Record<string, View | undefined> = {
        ArrowLeft: VIEWS.at(number - 1),
        ArrowRight: VIEWS[(number + 1) % VIEWS.length],
        Home: VIEWS[0],
        End: VIEWS.at(-1),
      };
      tab.addEventListener("click", ({ detail: clicks }) => {
        this.show(view);
        // After a real click the keys go to the picture. From the keyboard they stay with the tabs.
        if (clicks > 0) {
          element("screen", HTMLElement).focus({ preventScroll: true });
        }
      });
      tab.addEventListener("keydown", ({ key }) => {
        const next = neighbours[key];
        if (next) {
          this.show(next);
          element(`${next}-tab`, HTMLButtonElement).focus();
        }
      });
    });
  }

  show(chosen: View): void {
    if (chosen !== this.view) {
      scrollTo(0, 0);
    }
    this.view = chosen;
    document.body.dataset.view = chosen;
    for (const view of VIEWS) {
      const tab = element(`${view}-tab`, HTMLButtonElement);
      tab.setAttribute("aria-selected", `${view === chosen}`);
      tab.tabIndex = view === chosen ? 0 : -1;
      element(view, HTMLElement).hidden = view !== chosen;
    }
    this.onShow(chosen);
  }
}

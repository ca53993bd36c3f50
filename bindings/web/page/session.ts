// The view, pose and settings as text: kept for a reload, and put into links.

import { SETTINGS } from "./controls.ts";
import { BACKENDS, type Display } from "./display.ts";
import { attempt, copy, notify, onClick } from "./dom.ts";
import { packMap, unpackMap } from "./link.ts";
import { type Tabs, VIEWS } from "./tabs.ts";
import { type Workshop, workOn } from "./workshop.ts";

const KEY = "gridcast settings";

export class Session {
  constructor(
    private readonly display: Display,
    private readonly workshop: Workshop,
    private readonly tabs: Tabs,
  ) {}

  async start(): Promise<void> {
    const saved = this.saved();
    // Another tab may have saved another map since.
    await this.workshop.start((name) => (saved.get("name") === name ? poseIn(saved) : []));
    await this.apply(saved);
    await attempt(() => this.followLink());
    addEventListener("hashchange", () => attempt(() => this.followLink()));
    addEventListener("pagehide", () => this.save());
    document.addEventListener("visibilitychange", () => this.save());
    onClick("copy-link", () => this.copyLink());
  }

  private saved(): URLSearchParams {
    try {
      return new URLSearchParams(localStorage.getItem(KEY) ?? "");
    } catch {
      return new URLSearchParams();
    }
  }

  private save(): void {
    attempt(() => localStorage.setItem(KEY, `${this.describe()}`));
  }

  private describe(): URLSearchParams {
    const { stage, backend } = this.display;
    const settings = stage.settings();
    return new URLSearchParams([
      ["view", this.tabs.view],
      ["pose", stage.pose().join("_")],
      ...SETTINGS.map((name) => [name, `${settings[name]}`]),
      ["backend", backend],
      ["name", this.workshop.work.good.name],
    ]);
  }

  /** What is missing or makes no sense stays as it is. */
  private async apply(described: URLSearchParams): Promise<void> {
    const settings = this.display.stage.settings();
    for (const name of SETTINGS) {
      const value = Number(described.get(name) || Number.NaN);
      settings[name] = Number.isFinite(value) ? value : settings[name];
    }
    this.display.stage.apply(settings);
    this.tabs.show(VIEWS.find((view) => view === described.get("view")) ?? this.tabs.view);
    await this.display.choose(BACKENDS.find((name) => name === described.get("backend")) ?? this.display.backend);
  }

  private async followLink(): Promise<void> {
    if (!location.hash) {
      return;
    }
    const link = new URLSearchParams(location.hash.slice(1));
    // Otherwise a reload would undo all that was done since.
    history.replaceState(null, "", location.pathname + location.search);
    await this.apply(link);
    const packed = link.get("map");
    const name = link.get("name");
    const { work } = this.workshop;
    if (packed) {
      this.workshop.switchTo(workOn(await unpackMap(packed)), poseIn(link));
    } else if (name !== null && name !== work.good.name) {
      notify(`This link is for ${name}, which it could not hold. Open that map under “Your map”, then the link again.`);
    } else if (link.has("pose")) {
      this.workshop.enter(poseIn(link));
    }
  }

  private async copyLink(): Promise<void> {
    const link = this.describe();
    const packed = await packMap(this.workshop.work.good, this.workshop.level.reading().used);
    if (packed !== null) {
      link.set("map", packed);
    }
    const { work, reading } = this.workshop;
    const map = reading.error === null ? "this map" : `the last good ${work.good.name}`;
    const held = packed === null ? `your pose and settings. It cannot hold ${map}.` : `${map} and this view.`;
    await copy(`${new URL(`#${link}`, location.href)}`, `Copied a link to ${held}`);
  }
}

function poseIn(described: URLSearchParams): number[] {
  return (described.get("pose") ?? "").split("_").map(Number);
}

// The view, the settings and what play has changed, as text: kept for a reload, and put into links.

import { BACKENDS, type Display } from "./display.ts";
import { attempt, copy, notify, onClick } from "./dom.ts";
import { pack, packMap, unpack, unpackMap } from "./link.ts";
import { type Tabs, VIEWS } from "./tabs.ts";
import type { Workshop } from "./workshop.ts";

const KEY = "gridcast settings";
/** These mean something only on the map that they were set on. */
const OF_ONE_MAP = ["pose", "play", "query", "chart", "floor", "minimapFloor", "hour", "pinned"];

function numbersIn(described: URLSearchParams, name: string): number[] {
  return described.get(name)?.split("_").filter(Boolean).map(Number) ?? [];
}

function forAnyMap(described: URLSearchParams): URLSearchParams {
  return new URLSearchParams([...described].filter(([name]) => !OF_ONE_MAP.includes(name)));
}

/** This tab's, or else those of the tab that was left last. */
function saved(): URLSearchParams {
  try {
    return new URLSearchParams(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "");
  } catch {
    return new URLSearchParams();
  }
}

export class Session {
  constructor(
    private readonly display: Display,
    private readonly workshop: Workshop,
    private readonly tabs: Tabs,
  ) {}

  async start(): Promise<void> {
    await this.workshop.start();
    const last = saved();
    // Another tab may have saved another map since.
    const { work, keeper } = this.workshop;
    const lineage = last.get("work");
    const isSame = last.get("name") === work.good.name && (!lineage || keeper.lineages.includes(lineage));
    const fitting = isSame ? last : forAnyMap(last);
    await attempt(() => this.apply(fitting, JSON.parse(fitting.get("play") ?? "null")));
    await attempt(() => this.followLink());
    addEventListener("hashchange", () => attempt(() => this.followLink()));
    // These come before the listeners that rescue waiting saves, since they may add one.
    addEventListener("pagehide", () => this.save(), { capture: true });
    addEventListener("visibilitychange", () => this.save(), { capture: true });
    onClick("copy-link", () => this.copyLink());
  }

  private save(): void {
    attempt(() => this.workshop.settle());
    const described = this.describe();
    described.set("work", this.workshop.keeper.lineages[0] ?? "");
    described.set("play", JSON.stringify(this.display.stage.snapshot()));
    attempt(() => {
      sessionStorage.setItem(KEY, `${described}`);
      localStorage.setItem(KEY, `${described}`);
    });
  }

  private describe(): URLSearchParams {
    const { stage, backend } = this.display;
    return new URLSearchParams([
      ["view", this.tabs.view],
      ["pose", stage.pose().join("_")],
      ...Object.entries(stage.settings()).map(([name, value]) => [name, `${value}`]),
      ["query", stage.query().join("_")],
      ["chart", stage.chart().join("_")],
      ["backend", backend],
      ["name", this.workshop.work.good.name],
    ]);
  }

  /** What is missing or makes no sense stays as it is. `play` is a snapshot, for a level that has just been entered. */
  private async apply(described: URLSearchParams, play: unknown): Promise<void> {
    const { stage } = this.display;
    const given = Object.keys(stage.settings()).map((name) => [name, numbersIn(described, name)[0]]);
    stage.apply({ ...stage.settings(), ...Object.fromEntries(given.filter(([, value]) => Number.isFinite(value))) });
    if (play !== null) {
      await attempt(() => stage.restore(play));
    }
    stage.stand(Float64Array.from(numbersIn(described, "pose")));
    // A query that was only where the player stood goes on following them.
    if (described.get("query") !== stage.query().join("_") || stage.settings().pinned) {
      stage.setQuery(Int32Array.from(numbersIn(described, "query")));
    }
    if (described.has("chart")) {
      stage.setChart(Float64Array.from(numbersIn(described, "chart")));
    }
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
    const packedPlay = link.get("play");
    const play = packedPlay ? await unpack(packedPlay) : null;
    try {
      await this.openMapOf(link, play !== null);
    } catch (error) {
      await this.apply(forAnyMap(link), null);
      throw error;
    }
    await this.apply(link, play);
    if (packedPlay && play === null) {
      notify("This link is damaged, so its doors and blasts are missing. Perhaps it was cut short.");
    }
  }

  private async openMapOf(link: URLSearchParams, restarts: boolean): Promise<void> {
    const packed = link.get("map");
    const name = link.get("name");
    if (packed) {
      this.workshop.open(await unpackMap(packed));
      // The last good map would stay up, and the link's place means nothing there.
      if (this.workshop.reading.error !== null) {
        throw new Error(`The map in this link does not open: ${this.workshop.reading.error}`);
      }
    } else if (name !== null && name !== this.workshop.work.good.name) {
      throw new Error(
        `This link is for ${name}, which it could not hold. Open that under “Your map”, then the link again.`,
      );
    } else if (restarts) {
      this.workshop.restart();
    }
    if (link.has("checksum") && link.get("checksum") !== `${this.workshop.level.reading().checksum}`) {
      notify(`This link was made on another ${name} than the one that is open, and could not hold it.`);
    }
  }

  private async copyLink(): Promise<void> {
    this.workshop.settle();
    const { work, reading, level } = this.workshop;
    const link = this.describe();
    // The visitor's mouse would otherwise take the query away.
    if (this.tabs.view === "lab") {
      link.set("pinned", "1");
    }
    const [map, play] = await Promise.all([
      packMap(work.good, level.reading().used),
      pack(this.display.stage.snapshot()),
    ]);
    for (const [name, packed] of Object.entries({ map, play })) {
      if (packed !== null) {
        link.set(name, packed);
      }
    }
    if (map === null) {
      link.set("checksum", `${level.reading().checksum}`);
    }
    const title = reading.error === null ? "this map" : `the last good ${work.good.name}`;
    const held = map === null ? `this view. It cannot hold ${title}.` : `${title} and this view.`;
    const lacking = play === null ? " Your blasts are too many for it." : "";
    await copy(`${new URL(`#${link}`, location.href)}`, `Copied a link to ${held}${lacking}`);
  }
}

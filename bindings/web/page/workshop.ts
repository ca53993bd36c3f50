// The map that is being worked on, and the last good one, which stays up.

import type { Level, Painting, Reading } from "#gridcast";
import type { Display } from "./display.ts";
import { attempt, notify } from "./dom.ts";
import { join } from "./joining.ts";
import { Keeper } from "./keeper.ts";
import {
  BUILTIN,
  type Files,
  hasEdits,
  isSameMap,
  isSameProject,
  type Project,
  paintingOf,
  read,
  withPainting,
} from "./project.ts";
import type { Label, Work } from "./shelf.ts";

/** The draft is read once the typing has paused for this long, or for several times as long as reading it takes. */
const TYPING_PAUSE_MS = 200;
const PAUSES_A_READING = 4;
const LONGEST_PAUSE_MS = 2500;

export class Workshop {
  readonly onChange: (() => void)[] = [];
  readonly keeper = new Keeper();
  work: Work = { draft: BUILTIN, good: BUILTIN };
  level: Level = read(BUILTIN);
  /** Of the draft. */
  reading: Reading = this.level.reading();
  private pause: number | undefined;
  private readingMs = 0;
  /** The painting as the stage last had it. */
  private paintingText = "";

  constructor(private readonly display: Display) {}

  /** That of the map which is up. */
  get painting(): Painting | undefined {
    return paintingOf(this.work.good);
  }

  private get isAtRisk(): boolean {
    return this.keeper.hasFailed && [this.work.draft, this.work.good].some(hasEdits);
  }

  /** Takes up what was saved. */
  async start(): Promise<void> {
    const saved = await this.keeper.last().catch(() => undefined);
    if (saved) {
      this.resume(saved);
    } else {
      this.restart();
    }
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
    addEventListener("focus", () => this.keeper.saveIfLost(() => this.work));
  }

  /** Says whether the record is still there. */
  async bringBack(label: Label): Promise<boolean> {
    const work = await this.keeper.takeUp(label, () => this.leave());
    if (work) {
      this.resume(work);
    }
    return work !== undefined;
  }

  /** What was edited before stays on the shelf. */
  open(project: Project, isSame = false): void {
    this.leave();
    this.work = { ...this.work, draft: project };
    this.readDraft(isSame);
  }

  /** Shelves the draft, and carries on from the last text that could be read. */
  goBack(): void {
    this.open(this.work.good, true);
    this.keeper.saveWhole(this.work);
  }

  /** Parts and newer versions of the map join it; anything else is a new map. */
  take(files: Files): void {
    this.settle();
    const { draft, good } = this.work;
    const { project, keepsEdits, remark } = join(draft, this.reading, files);
    const isSame = project.name === draft.name && isSameMap(draft, good);
    if (keepsEdits) {
      this.work = { ...this.work, draft: project };
      this.readDraft(isSame);
    } else {
      this.open(project, isSame);
    }
    const shelved = !keepsEdits && hasEdits(draft) ? `Your edits of ${draft.name} are under “Earlier edits”.` : "";
    notify(`${remark ?? ""} ${shelved}`.trim());
  }

  /** Saves a change at once, and shows it soon. */
  amend(change: Partial<Project>): void {
    this.work = { ...this.work, draft: { ...this.work.draft, ...change } };
    this.keeper.save(this.work);
    clearTimeout(this.pause);
    const wait = Math.min(Math.max(TYPING_PAUSE_MS, PAUSES_A_READING * this.readingMs), LONGEST_PAUSE_MS);
    this.pause = setTimeout(() => attempt(() => this.settle()), wait);
  }

  /** Shows now any change that is still waiting. Call it before using the level. */
  settle(): void {
    if (this.pause !== undefined) {
      this.readDraft(isSameMap(this.work.draft, this.work.good));
    }
  }

  /** Goes to the start, and puts back what blasts, doors and pushed walls have changed. */
  restart(): void {
    this.display.stage.enter(this.level, this.painting);
    this.entered();
  }

  unpaint(): void {
    this.leave();
    this.paint(undefined);
    this.display.stage.reenter(this.level, undefined);
    this.entered();
    notify("The painted map is under “Earlier edits”, in Your map.");
  }

  notePainting(): void {
    const painting = this.display.stage.painting();
    const text = JSON.stringify(painting);
    if (text !== this.paintingText) {
      this.paintingText = text;
      this.paint(painting);
      this.display.redraw();
      this.changed();
    }
  }

  private paint(painting: Painting | undefined): void {
    const { draft } = this.work;
    const good = withPainting(this.work.good, painting);
    const paintings = isSameProject(draft, this.work.good) ? good.paintings : draft.paintings;
    this.work = { draft: draft === this.work.good ? good : { ...draft, paintings }, good };
    this.keeper.save(this.work);
  }

  /** The player stays put on the same map, unless its start has been moved. */
  private readDraft(isSame: boolean): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    const began = performance.now();
    const start = this.level.reading().start.join();
    const isRead = this.tryProject(this.work.draft);
    this.keeper.save(this.work);
    if (!isRead) {
      this.changed();
    } else if (isSame && this.reading.start.join() === start) {
      this.display.stage.reenter(this.level, this.painting);
      this.entered();
    } else {
      this.restart();
    }
    this.readingMs = performance.now() - began;
  }

  private entered(): void {
    this.paintingText = JSON.stringify(this.display.stage.painting());
    this.display.redraw();
    this.changed();
  }

  private changed(): void {
    for (const listener of this.onChange) {
      listener();
    }
  }

  private resume(work: Work): void {
    this.work = work;
    if (!this.tryProject(work.good)) {
      this.tryProject(BUILTIN);
    }
    if (work.draft !== this.work.good) {
      this.tryProject(work.draft);
    }
    this.restart();
  }

  private leave(): void {
    this.settle();
    if (this.isAtRisk && !confirm("This browser does not keep your edits, so they will be lost. Go on?")) {
      throw new Error("Nothing was changed. “Download the text” and “Download as a level” save your edits.");
    }
    this.keeper.leave(this.work);
  }

  private tryProject(project: Project): boolean {
    const level = read(project);
    this.reading = level.reading();
    if (this.reading.error !== null) {
      level.free();
      return false;
    }
    // The last good map can be painted while another project's draft is broken.
    if (!isSameProject(project, this.work.good)) {
      this.keeper.keep(this.work.good);
    }
    this.level.free();
    this.level = level;
    this.work = { ...this.work, good: project };
    return true;
  }
}

// The map that is being worked on, and the last good one, which stays up. Both outlive a reload.

import type { Level, Painting, Reading } from "#gridcast";
import type { Display } from "./display.ts";
import { attempt, notify } from "./dom.ts";
import { join } from "./joining.ts";
import { BUILTIN, type Files, hasEdits, isSameMap, type Project, paintingOf, read, withPainting } from "./project.ts";
import { fetchWork, isLost, type Label, lastLabel, shelve, tidy, type Work } from "./shelf.ts";

/** The draft is read once the typing has paused for this long, or for several times as long as reading it takes. */
const TYPING_PAUSE_MS = 200;
const PAUSES_A_READING = 4;
const LONGEST_PAUSE_MS = 2500;

export function workOn(project: Project): Work {
  return { draft: project, good: project, isEdited: false };
}

export class Workshop {
  readonly onChange: (() => void)[] = [];
  onSaved: () => void = () => {};
  work = workOn(BUILTIN);
  /** That of the record which holds the work. */
  label: Label | undefined;
  /** That of another tab's or visit's record, while the work is a plain copy of it. */
  origin: Label | undefined;
  level: Level = read(this.work.good);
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

  /** Takes up what was saved. */
  async start(): Promise<void> {
    const { label, isOwn } = await lastLabel().catch(() => ({ label: undefined, isOwn: false }));
    const saved = label && (await fetchWork(label));
    this.resume(saved ? { ...saved, isEdited: saved.isEdited && isOwn } : this.work);
    if (isOwn) {
      this.label = label;
    } else if (saved) {
      this.origin = label;
      this.save();
    }
    tidy().catch(() => {});
    addEventListener("focus", () => attempt(() => this.saveIfLost()));
  }

  /** Goes to other work. What was edited here stays on the shelf, and so does the record that the work is a copy of. */
  switchTo(work: Work, origin?: Label): void {
    this.leave();
    this.origin = origin;
    this.resume({ ...work, isEdited: false });
    this.save();
  }

  open(project: Project, isSame = false): void {
    this.leave();
    this.work = { draft: project, good: this.work.good, isEdited: false };
    this.readDraft(isSame);
  }

  /** Parts and newer versions of the map join it; anything else is a new map. */
  take(files: Files): void {
    this.settle();
    const { draft, good } = this.work;
    const { project, keepsEdits, ...joined } = join(draft, this.reading, files);
    const isSame = joined.isSameMap && isSameMap(draft, good);
    if (keepsEdits) {
      this.work = { ...this.work, draft: project };
      this.readDraft(isSame);
      return;
    }
    const losesEdits = joined.isSameMap && this.shelveEdits();
    this.open(project, isSame);
    if (losesEdits) {
      notify("The new file has taken the place of the one that you edited, which is under “Earlier edits”.");
    } else if (joined.broken) {
      notify(`No map can be read from ${joined.broken}, so ${project.name} is open. “Map” lists both.`);
    }
  }

  /** Saves a change at once, and shows it soon. */
  amend(change: Partial<Project>): void {
    this.work = { ...this.work, draft: { ...this.work.draft, ...change } };
    this.saveEdit("edits" in change);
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
    this.shelveEdits();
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
      this.changed();
    }
  }

  private paint(painting: Painting | undefined): void {
    const { draft } = this.work;
    const good = withPainting(this.work.good, painting);
    const paintings = draft.files === good.files ? good.paintings : draft.paintings;
    this.work = { ...this.work, draft: draft === this.work.good ? good : { ...draft, paintings }, good };
    this.saveEdit(hasEdits(good));
  }

  /** Makes sure that edits have a record that lasts, even if they came in a link. Says whether there are any. */
  private shelveEdits(): boolean {
    if (hasEdits(this.work.draft) && !this.origin) {
      this.saveEdit(true);
    }
    return hasEdits(this.work.draft);
  }

  /** The player stays put on the same map, unless its start has been moved. */
  private readDraft(isSame: boolean): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    const began = performance.now();
    const start = this.level.reading().start.join();
    const isRead = this.tryProject(this.work.draft);
    this.save();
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

  /** Edited work keeps its record; the next save replaces any other. */
  private leave(): void {
    this.settle();
    this.label = this.work.isEdited ? undefined : this.label;
    this.origin = undefined;
    this.work = { ...this.work, isEdited: false };
  }

  private saveEdit(isEdit: boolean): void {
    if (isEdit) {
      this.work = { ...this.work, isEdited: true };
      this.origin = undefined;
    }
    this.save();
  }

  private save(): void {
    const { label, done } = shelve(this.work, this.label);
    this.label = label;
    done.then(this.onSaved, () => notify("This browser will not keep your edits. Download them before you leave."));
  }

  private async saveIfLost(): Promise<void> {
    if (this.label && (await isLost(this.label, this.work).catch(() => false))) {
      this.save();
    }
  }

  private tryProject(project: Project): boolean {
    const level = read(project);
    this.reading = level.reading();
    if (this.reading.error !== null) {
      level.free();
      return false;
    }
    this.level.free();
    this.level = level;
    this.work = { ...this.work, good: project };
    return true;
  }
}

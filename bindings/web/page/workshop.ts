// The map that is being worked on, and the last good one, which stays up. Both outlive a reload.

import type { Level, Reading } from "#gridcast";
import type { Display } from "./display.ts";
import { notify } from "./dom.ts";
import {
  BUILTIN,
  type Files,
  isSameMap,
  type Project,
  paintingOf,
  projectOf,
  read,
  withPainting,
  withParts,
} from "./project.ts";
import { fetchWork, type Label, labelFor, lastLabel, shelve, type Work } from "./shelf.ts";

type Pose = ArrayLike<number>;
const THE_START: Pose = [];

export function workOn(project: Project): Work {
  return { draft: project, good: project, isEdited: false };
}

export class Workshop {
  onChange: () => void = () => {};
  onSaved: () => void = () => {};
  work = workOn(BUILTIN);
  /** That of the record which holds the work. */
  label: Label | undefined;
  level: Level = read(this.work.good);
  /** Of the draft. */
  reading: Reading = this.level.reading();

  constructor(private readonly display: Display) {}

  /** That of the map which is up. */
  get painting(): Int32Array {
    return paintingOf(this.work.good);
  }

  /** Takes up what was saved. `poseOn` says where the player was on a map of some name. */
  async start(poseOn: (name: string) => Pose): Promise<void> {
    this.label = await lastLabel().catch(() => undefined);
    const saved = this.label && (await fetchWork(this.label));
    if (saved) {
      this.resume(saved, poseOn(saved.good.name));
    } else {
      this.enter(poseOn(this.work.good.name));
      this.onChange();
    }
  }

  /** Goes to other work, which may have a record already. What was edited here stays on the shelf. */
  switchTo(work: Work, pose: Pose, label?: Label): void {
    this.leave();
    this.label = label ?? this.label;
    this.resume(work, pose);
    this.save();
  }

  open(project: Project): void {
    this.leave();
    this.work = { draft: project, good: this.work.good, isEdited: false };
    this.readDraft(false);
  }

  /** Textures and other parts of the map join it; anything else is a new map. */
  take(files: Files): void {
    const { draft, good } = this.work;
    const completed = withParts(draft, files, this.reading);
    if (completed) {
      this.work = { ...this.work, draft: completed };
      this.readDraft(isSameMap(draft, good));
    } else {
      this.open(projectOf(files));
    }
  }

  /** Saves a change at once. It shows after `readDraft`. */
  amend(change: Partial<Project>): void {
    const isEdited = this.work.isEdited || "edits" in change;
    this.work = { ...this.work, draft: { ...this.work.draft, ...change }, isEdited };
    this.save();
  }

  /** The player stays put on the same map, unless its start has been moved. */
  readDraft(isSame: boolean = isSameMap(this.work.draft, this.work.good)): void {
    const start = this.level.reading().start.join();
    if (this.tryProject(this.work.draft)) {
      this.enter(isSame && this.reading.start.join() === start ? this.display.stage.pose() : THE_START);
    }
    this.save();
    this.onChange();
  }

  /** This also puts back what blasts, doors and pushed walls have changed. */
  enter(pose: Pose): void {
    this.display.stage.enter(this.level, this.painting, Float64Array.from(pose));
    this.display.redraw();
  }

  unpaint(): void {
    if (this.painting.length > 0) {
      this.leave();
      this.paint(new Int32Array());
      notify("The painted map is under “Earlier edits”, in Your map.");
    }
    this.enter(this.display.stage.pose());
  }

  notePainting(): void {
    const painting = this.display.stage.painting();
    if (painting.join() !== this.painting.join()) {
      this.paint(painting);
    }
  }

  private paint(painting: Int32Array): void {
    const { draft } = this.work;
    const good = withPainting(this.work.good, painting);
    const paintings = draft.files === good.files ? good.paintings : draft.paintings;
    this.work = { draft: { ...draft, paintings }, good, isEdited: true };
    this.save();
    this.onChange();
  }

  private resume(work: Work, pose: Pose): void {
    this.work = work;
    const isRead = this.tryProject(work.good);
    if (!isRead) {
      this.tryProject(BUILTIN);
    }
    if (work.draft !== this.work.good) {
      this.tryProject(work.draft);
    }
    this.enter(isRead ? pose : THE_START);
    this.onChange();
  }

  /** Edited work keeps its record; the next save replaces any other. */
  private leave(): void {
    this.label = this.work.isEdited ? undefined : this.label;
  }

  private save(): void {
    const replaced = this.label;
    this.label = labelFor(this.work);
    shelve(this.label, this.work, replaced).then(this.onSaved, () =>
      notify("This browser will not keep your edits. Download them before you leave."),
    );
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

// The map that is being worked on, and the last good one, which stays up. Both outlive a reload.

import { get, setMany } from "idb-keyval";
import type { Level, Reading } from "#gridcast";
import type { Display } from "./display.ts";
import { notify } from "./dom.ts";
import { builtinProject, type Files, filesOf, isSameMap, leaf, type Project, projectOf, read } from "./project.ts";

export interface Work {
  draft: Project;
  good: Project;
  /** The lab's painting on the good map. */
  painting: Int32Array;
}

export type Pose = ArrayLike<number>;
const THE_START: Pose = [];
/** Other pages may share this host's storage. */
const KEYS = { work: "gridcast work", earlier: "gridcast earlier work" };

export function freshWork(project: Project): Work {
  return { draft: project, good: builtinProject(), painting: new Int32Array() };
}

export async function savedWork(key: keyof typeof KEYS): Promise<Work | undefined> {
  try {
    return await get<Work>(KEYS[key]);
  } catch {
    return undefined;
  }
}

export class Workshop {
  onChange: () => void = () => {};
  work = freshWork(builtinProject());
  level: Level = read(this.work.good);
  /** Of the draft. */
  reading: Reading = this.level.reading();

  /** `earlier` is the edited work that another map last took the place of. */
  constructor(
    private readonly display: Display,
    public earlier: Work | undefined,
  ) {}

  /** Takes up work as it was left. */
  resume(work: Work, pose: Pose): void {
    this.work = work;
    if (!this.tryProject(work.good, work.painting, pose)) {
      this.tryProject(builtinProject(), new Int32Array(), THE_START);
    }
    if (work.draft !== work.good) {
      this.readDraft();
    }
    this.onChange();
  }

  /** Goes to other work, and keeps what was edited here within reach. */
  switchTo(work: Work, pose: Pose): void {
    this.setAside();
    this.resume(work, pose);
    this.save();
  }

  bringBackEarlier(): void {
    const { earlier } = this;
    this.earlier = undefined;
    if (earlier) {
      this.switchTo(earlier, THE_START);
    }
  }

  open(project: Project): void {
    this.setAside();
    this.work = { ...this.work, draft: project };
    this.readDraft(false);
    this.save();
  }

  /** Files that the map asked for in vain are added to it; any others are a new map. */
  take(files: Files): void {
    const { draft } = this.work;
    const missing = new Set(this.reading.missing.map(leaf));
    const names = [...files.keys()].map(leaf);
    if (names.some((name) => missing.has(name)) && !names.includes(leaf(draft.name))) {
      const loose = [...files].filter(([name]) => missing.has(leaf(name)) && !this.reading.missing.includes(name));
      const added = [...files, ...loose.map(([name, bytes]) => [leaf(name), bytes] as const)];
      this.work = { ...this.work, draft: { ...draft, files: new Map([...filesOf(draft), ...added]) } };
      this.readDraft(isSameMap(draft, this.work.good));
      this.save();
    } else {
      this.open(projectOf(files));
    }
  }

  /** Saves a change at once. It shows after `readDraft`. */
  amend(change: Partial<Project>): void {
    this.work = { ...this.work, draft: { ...this.work.draft, ...change } };
    this.save();
  }

  readDraft(isSame: boolean = isSameMap(this.work.draft, this.work.good)): void {
    const { draft, painting } = this.work;
    this.tryProject(draft, isSame ? painting : new Int32Array(), isSame ? this.display.stage.pose() : THE_START);
    this.onChange();
  }

  /** Puts back what blasts, doors and pushed walls have changed. */
  restart(): void {
    this.enter(this.work.painting, THE_START);
  }

  unpaint(): void {
    this.enter(new Int32Array(), this.display.stage.pose());
    this.notePainting();
  }

  notePainting(): void {
    const painting = this.display.stage.painting();
    if (painting.join() !== this.work.painting.join()) {
      this.work = { ...this.work, painting };
      this.save();
    }
  }

  save(): void {
    const entries: [string, Work | undefined][] = [
      [KEYS.work, this.work],
      [KEYS.earlier, this.earlier],
    ];
    const write = async (): Promise<void> => setMany(entries);
    write().catch(() => notify("This browser will not keep your edits. Download them before you leave."));
  }

  private setAside(): void {
    if (this.work.draft.edits.size > 0 || this.work.painting.length > 0) {
      this.earlier = this.work;
    }
  }

  private enter(painting: Int32Array, pose: Pose): void {
    this.display.stage.enter(this.level, painting, Float64Array.from(pose));
    this.display.redraw();
  }

  private tryProject(project: Project, painting: Int32Array, pose: Pose): boolean {
    const level = read(project);
    this.reading = level.reading();
    if (this.reading.error !== null) {
      level.free();
      return false;
    }
    this.level.free();
    this.level = level;
    this.work = { ...this.work, good: project, painting };
    this.enter(painting, pose);
    return true;
  }
}

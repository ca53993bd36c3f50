// Which record of the shelf is this tab's. The saves of one piece of work form a lineage, on which its tab holds a lock. So
// edits that no tab has open are carried on, and those that one has are copied.

import { notify } from "./dom.ts";
import { hasEdits, type Project } from "./project.ts";
import {
  catchUp,
  fetchWork,
  forget,
  isLost,
  type Label,
  labels,
  lineageOf,
  shelve,
  tidy,
  unique,
  type Work,
} from "./shelf.ts";

const TABS_OWN = "gridcast work";

type Release = () => void;

/** Null if it is held, unless this `waits`. Browsers offer locks only on HTTPS or localhost. */
function lock(lineage: string, waits: boolean): Promise<Release | null> {
  return new Promise((done) => {
    const hold = (held: Lock | null): unknown => (held ? new Promise<void>((release) => done(release)) : done(null));
    const request = navigator.locks?.request(lineage, { ifAvailable: !waits }, hold) ?? Promise.reject();
    request.catch(() => done(null));
  });
}

export class Keeper {
  onSaved: () => void = () => {};
  /** Whether the browser has refused a save. */
  hasFailed = false;
  private label: Label | undefined;
  /** That of the record which the work is a plain copy of. */
  private origin: Label | undefined;
  /** Projects whose edits are safe in another record. */
  private shelved: Project[] = [];
  /** Whether those came from a record that another tab may change. */
  private isCopy = false;
  private lineage = "";
  private held: Promise<Release | null> = Promise.resolve(null);

  constructor() {
    this.follow(unique());
  }

  /** Whether a record is the work that is up, and so no earlier edit. */
  shows([, unique]: Label): boolean {
    return unique === this.label?.[1] || unique === this.origin?.[1];
  }

  /** Those of the work's record, and of the one that it is a copy of. */
  get lineages(): string[] {
    return [this.label, this.origin].flatMap((label) => (label ? lineageOf(label) : []));
  }

  /** What this tab had before, or else what was saved last. */
  async last(): Promise<Work | undefined> {
    await catchUp().catch(() => {});
    const all = await labels();
    const own = all.find(([, unique]) => unique === sessionStorage.getItem(TABS_OWN));
    const label = own ?? all[0];
    const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    // A duplicated tab starts with its twin's session storage.
    const work = label && (await this.takeUp(label, () => {}, own !== undefined && visit?.type === "reload"));
    tidy().catch(() => {});
    return work;
  }

  /** `leave` is called at the last moment of the work before. */
  async takeUp(label: Label, leave: () => void, isOwn = false): Promise<Work | undefined> {
    const [, , , isEdited] = label;
    // A tab that the browser has put to sleep holds no lock, and only edits are sure to stay on the shelf for it.
    const release = isEdited && !isOwn ? await lock(lineageOf(label), false) : null;
    const work = await fetchWork(label);
    if (!work) {
      release?.();
      return undefined;
    }
    leave();
    const replaced = this.label;
    const isAdopted = isOwn || release !== null;
    this.isCopy = !(isAdopted && isEdited);
    this.shelved = this.isCopy ? [work.draft, work.good] : [];
    this.origin = isAdopted ? undefined : label;
    if (!isAdopted) {
      this.save(work);
      return work;
    }
    this.follow(lineageOf(label), release);
    this.remember(label);
    if (replaced) {
      forget(() => [replaced]).catch(() => {});
    }
    return work;
  }

  /** Edited work keeps its record; the next save replaces any other. */
  leave(work: Work): void {
    const { draft, good } = work;
    if (this.isCopy) {
      this.keepCopy(work);
    }
    if (this.label?.[3]) {
      this.label = undefined;
      this.follow(unique());
    }
    this.origin = undefined;
    this.shelved = [draft, good];
  }

  /** It is saved at once, and dropped again if its original turns out to be unchanged. */
  private keepCopy(work: Work): void {
    const { origin } = this;
    this.saveWhole(work);
    const { label } = this;
    if (origin && label?.[3]) {
      const isSpare = (all: Label[]): boolean => all.some(([, unique]) => unique === origin[1]);
      this.watch(forget((all) => (isSpare(all) ? [label] : [])));
    }
  }

  /** Gives a project's edits a record of their own, unless they have one. */
  keep(project: Project): void {
    if (this.needsKeeping(project)) {
      this.watch(shelve({ draft: project, good: project }, unique(), true, undefined).done);
    }
  }

  private needsKeeping(project: Project): boolean {
    return hasEdits(project) && !this.shelved.includes(project);
  }

  private watch(saving: Promise<unknown>): void {
    saving.then(
      () => this.onSaved(),
      () => {
        this.hasFailed = true;
        notify("This browser will not keep your edits. Download them before you leave.");
      },
    );
  }

  /** Stops counting on other records, as when one has been deleted. */
  saveWhole(work: Work): void {
    this.shelved = [];
    this.isCopy = false;
    this.save(work);
  }

  save(work: Work): void {
    const isEdited = [work.draft, work.good].some((project) => this.needsKeeping(project));
    const { label, done } = shelve(work, this.lineage, isEdited, this.label);
    this.origin = isEdited ? undefined : this.origin;
    this.watch(done);
    this.remember(label);
  }

  async saveIfLost(work: () => Work): Promise<void> {
    if (this.label && (await isLost(this.label, work()).catch(() => false))) {
      this.save(work());
    }
  }

  private remember(label: Label): void {
    this.label = label;
    try {
      sessionStorage.setItem(TABS_OWN, label[1]);
    } catch {
      // Where storage is forbidden, the save fails too, and says so.
    }
  }

  private follow(lineage: string, release: Release | null = null): void {
    this.held.then((release) => release?.());
    this.lineage = lineage;
    this.held = release ? Promise.resolve(release) : lock(lineage, true);
  }
}

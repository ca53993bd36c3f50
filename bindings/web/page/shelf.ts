// Work that the browser keeps. Each tab has a record of its own. A save makes a new record and removes the one that it
// follows from, so no tab can write over another's. The files of a project are kept once, apart from what is typed over them.

import { createStore, get, keys, promisifyRequest, set } from "idb-keyval";
import { migrateProject, type OldProject } from "./format-2.ts";
import type { Files, Project } from "./project.ts";
import { guard, rescue } from "./unsaved.ts";

export interface Work<P = Project> {
  draft: P;
  /** The last that could be read, which stays up. */
  good: P;
}

/** A record's key. It holds all that a list shows, and the keys of its files. */
export type Label = [time: number, unique: string, name: string, isEdited: number, ...files: string[]];

type StoredProject = Omit<Project, "files"> & { files: string | null };
type Stored = (Work<StoredProject> & { format: typeof FORMAT }) | Work<OldProject>;

const FORMAT = 3;
/** Work with no edits is dropped once it is neither among the newest nor recent. Open tabs may be showing it. */
const MOST_UNEDITED = 8;
const RECENT_MS = 24 * 3600 * 1000;

const store = createStore("gridcast", "works");
/** The sets of files that are on the shelf, or on their way there. */
const fileKeys = new WeakMap<Files, string>();

export function unique(): string {
  return Math.random().toString(36);
}

export function lineageOf([, unique]: Label): string {
  return unique.split(" ")[0] ?? unique;
}

function picturesKey([, unique]: Label): string {
  return `pictures ${unique}`;
}

function isLabel(key: IDBValidKey): key is Label {
  return Array.isArray(key);
}

/** The newest first. */
export async function labels(): Promise<Label[]> {
  return (await keys(store)).filter(isLabel).reverse();
}

export async function fetchWork(label: Label): Promise<Work | undefined> {
  const stored = await get<Stored>(label, store);
  if (!stored || !("format" in stored)) {
    return stored && { draft: migrateProject(stored.draft), good: migrateProject(stored.good) };
  }
  const [, , , , ...wanted] = label;
  const sets = new Map<string | null, Files>();
  for (const key of wanted) {
    // If the browser had no room for the files, what was typed over them still opens.
    const files = (await get<Files>(key, store)) ?? new Map();
    sets.set(key, files);
    fileKeys.set(files, key);
  }
  const whole = (project: StoredProject): Project => ({ ...project, files: sets.get(project.files) ?? null });
  const good = whole(stored.good);
  return { draft: stored.draft === stored.good ? good : whole(stored.draft), good };
}

/** In one transaction, which needs nothing more of a page that closes at once. */
async function change(action: (works: IDBObjectStore) => void): Promise<unknown> {
  return store("readwrite", (works) => {
    action(works);
    works.transaction.commit();
    return promisifyRequest(works.transaction);
  });
}

export function shelve(
  work: Work,
  lineage: string,
  isEdited: boolean,
  replaced: Label | undefined,
): { label: Label; done: Promise<unknown> } {
  const sets = [...new Set([work.draft.files, work.good.files])].filter((files) => files !== null);
  const fresh = sets.filter((files) => !fileKeys.has(files));
  for (const files of fresh) {
    fileKeys.set(files, `files ${unique()}`);
  }
  const keyOf = (files: Files): string => fileKeys.get(files) ?? "";
  const light = (project: Project): StoredProject => ({ ...project, files: project.files && keyOf(project.files) });
  const good = light(work.good);
  const draft = work.draft === work.good ? good : light(work.draft);
  const label: Label = [Date.now(), `${lineage} ${unique()}`, work.draft.name, Number(isEdited), ...sets.map(keyOf)];
  const stored: Stored = { format: FORMAT, draft, good };
  const done = change((works) => {
    for (const files of fresh) {
      works.put(files, keyOf(files));
    }
    works.put(stored, label);
    if (replaced) {
      works.delete(replaced);
    }
  });
  return { label, done: guard(lineage, [label, stored], done) };
}

/** Finishes the saves that a page left undone as it closed. */
export function catchUp(): Promise<void> {
  return rescue<[Label, Stored]>(async ([label, stored]) => {
    const [time, , , isEdited, ...files] = label;
    const all = await keys(store);
    const others = all.filter(isLabel).filter((other) => lineageOf(other) === lineageOf(label));
    // Its files may have been on their way too. What was typed is then kept beside the last whole record.
    const isWhole = files.every((key) => all.includes(key));
    if ((isWhole || isEdited) && others.every(([earlier]) => earlier <= time)) {
      await change((works) => {
        for (const other of isWhole ? others : []) {
          works.delete(other);
        }
        works.put(stored, label);
      });
    }
  });
}

/** Whether a record or its files are gone, as when another tab has deleted them. If so, the next save writes them anew. */
export async function isLost(label: Label, { draft, good }: Work): Promise<boolean> {
  const all = new Set((await keys(store)).map(String));
  const lost = [draft.files, good.files].filter((files) => files && !all.has(fileKeys.get(files) ?? ""));
  for (const files of lost) {
    fileKeys.delete(files as Files);
  }
  return lost.length > 0 || !all.has(String(label));
}

/** Removes the chosen records, and then all files and pictures that no record needs. */
export async function forget(choose: (all: Label[]) => Label[]): Promise<unknown> {
  return store("readwrite", async (works) => {
    const all = await promisifyRequest(works.getAllKeys());
    const records = all.filter(isLabel).reverse();
    const chosen = choose(records).map(String);
    const kept = records.filter((label) => !chosen.includes(String(label)));
    const needed = new Set<unknown>(kept.flatMap((label) => [label, picturesKey(label), ...label.slice(4)]));
    for (const key of all.filter((key) => !needed.has(key))) {
      works.delete(key);
    }
    return promisifyRequest(works.transaction);
  });
}

export function tidy(): Promise<unknown> {
  const isOld = ([time]: Label): boolean => Date.now() - time > RECENT_MS;
  const unedited = (all: Label[]): Label[] => all.filter(([, , , isEdited]) => !isEdited);
  return forget((all) => unedited(all).slice(MOST_UNEDITED).filter(isOld));
}

export async function picturesOf(label: Label, draw: (work: Work) => ImageData[]): Promise<ImageData[]> {
  const known = await get<ImageData[]>(picturesKey(label), store);
  const work = known ? undefined : await fetchWork(label);
  if (!work) {
    return known ?? [];
  }
  const drawn = draw(work);
  await set(picturesKey(label), drawn, store);
  return drawn;
}

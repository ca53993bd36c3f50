// Work that the browser keeps. Every save makes a new record and removes the one that it follows from, so two
// tabs can never write over each other.

import { createStore, del, get, keys, promisifyRequest } from "idb-keyval";
import type { Project } from "./project.ts";

export interface Work {
  draft: Project;
  /** The last that could be read, which stays up. */
  good: Project;
  isEdited: boolean;
}

/** It holds all that a list shows, since a record may be large. */
export type Label = [time: number, unique: string, name: string, isEdited: number];

const TABS_OWN = "gridcast work";
/** Other open tabs may be showing these. */
const MOST_UNEDITED = 4;

const store = createStore("gridcast", "works");

/** The newest first. */
export async function labels(): Promise<Label[]> {
  return (await keys<Label>(store)).reverse();
}

export function fetchWork(label: Label): Promise<Work | undefined> {
  return get<Work>(label, store);
}

export function forget(label: Label): Promise<void> {
  return del(label, store);
}

export function labelFor({ draft, isEdited }: Work): Label {
  return [Date.now(), Math.random().toString(36), draft.name, Number(isEdited)];
}

export async function shelve(label: Label, work: Work, replaced: Label | undefined): Promise<void> {
  // In one transaction, so that a page which closes half way leaves one record and not two.
  await store("readwrite", (works) => {
    works.put(work, label);
    if (replaced) {
      works.delete(replaced);
    }
    works.transaction.commit();
    return promisifyRequest(works.transaction);
  });
  sessionStorage.setItem(TABS_OWN, label[1]);
}

/** What this tab had before a reload, or else what was saved last. */
export async function lastLabel(): Promise<Label | undefined> {
  const all = await labels();
  const own = all.find(([, unique]) => unique === sessionStorage.getItem(TABS_OWN));
  const stale = all.filter((label) => !label[3] && label !== own).slice(MOST_UNEDITED);
  await Promise.all(stale.map(forget));
  return own ?? all[0];
}

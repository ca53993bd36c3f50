// Reads what the user picks or drops: files, folders and zip archives.

import { isClutter, unzip } from "#gridcast";
import { messageOf } from "./dom.ts";
import type { Files } from "./project.ts";

const MOST_BYTES = 128 << 20;
const MOST_FILES = 5000;

type Found = [name: string, file: File];

function checkCount(count: number): void {
  if (count > MOST_FILES) {
    throw new Error(`That is more than ${MOST_FILES} files. Choose only the map's own.`);
  }
}

async function walk(entry: FileSystemEntry, found: Found[]): Promise<void> {
  const name = entry.fullPath.slice(1);
  if (isClutter(name)) {
    return;
  }
  if (entry.isFile) {
    found.push([name, await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail))]);
    checkCount(found.length);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
  for (let children = await next(); children.length > 0; children = await next()) {
    for (const child of children) {
      await walk(child, found);
    }
  }
}

async function readAll(found: Found[]): Promise<Files> {
  checkCount(found.length);
  if (found.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(`Those files come to more than ${MOST_BYTES >> 20} MB. Choose only the map's own.`);
  }
  const files: Files = new Map();
  for (const [name, file] of found) {
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      // An archive inside a folder is one of its files, not a way of handing them over.
      const parts = /^[^/]*\.zip$/i.test(name) ? unzip(bytes, MOST_BYTES) : new Map([[name, bytes]]);
      for (const [part, contents] of parts) {
        if (files.has(part)) {
          throw new Error(`two files are called ${part}`);
        }
        files.set(part, contents);
      }
    } catch (error) {
      throw new Error(`${name}: ${messageOf(error)}`);
    }
  }
  checkCount(files.size);
  if (files.size === 0) {
    throw new Error("There are no files in that.");
  }
  return files;
}

export function gatherPicked(picked: FileList): Promise<Files> {
  const found = Array.from(picked, (file): Found => [file.webkitRelativePath || file.name, file]);
  return readAll(found.filter(([name]) => !isClutter(name)));
}

export async function gatherDropped(dropped: DataTransfer): Promise<Files> {
  // The items are gone after the first await.
  const items = Array.from(dropped.items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: Found[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) {
      await walk(entry, found);
    } else if (file) {
      found.push([file.name, file]);
    }
  }
  return readAll(found);
}

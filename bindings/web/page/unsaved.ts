// A page that closes takes with it the saves that still wait their turn. So the last of them is also put, at that moment,
// where writing is immediate, for the next page to find.

const PREFIX = "gridcast unsaved ";

const waiting = new Map<string, unknown>();

function writeAll(): void {
  const withMaps = (_: string, value: unknown): unknown => (value instanceof Map ? { $map: [...value] } : value);
  for (const [name, record] of waiting) {
    try {
      localStorage.setItem(PREFIX + name, JSON.stringify(record, withMaps));
    } catch {
      // There is no room, and the save itself may yet go through.
    }
  }
}

/** Guards a record until it is saved, or another of its name follows it. */
export async function guard(name: string, record: unknown, saving: Promise<unknown>): Promise<void> {
  waiting.set(name, record);
  await saving;
  if (waiting.get(name) === record) {
    waiting.delete(name);
    localStorage.removeItem(PREFIX + name);
  }
}

/** Hands each record that an earlier page left to `save`. */
export async function rescue<T>(save: (record: T) => Promise<unknown>): Promise<void> {
  const withMaps = (_: string, value: { $map?: [] } | null): unknown => (value?.$map ? new Map(value.$map) : value);
  for (const [key, text] of Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX))) {
    await save(JSON.parse(text, withMaps));
    localStorage.removeItem(key);
  }
}

addEventListener("pagehide", writeAll);
// A phone may end a hidden page with no other word.
document.addEventListener("visibilitychange", () => document.hidden && writeAll());

// Small helpers for the page. Text only ever enters it as text nodes, so nothing from a map becomes markup.

const NOTICE_MS = 6000;
const DOWNLOAD_MS = 60_000;

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no ${kind.name} called ${id}`);
  }
  return found;
}

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(title: string, action: () => unknown): HTMLButtonElement {
  const made = make("button", "", title);
  made.type = "button";
  made.addEventListener("click", () => attempt(action));
  return made;
}

export function canvasOf(picture: ImageData): HTMLCanvasElement {
  const canvas = make("canvas", "");
  canvas.width = picture.width;
  canvas.height = picture.height;
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
  return canvas;
}

/** `action` is told the field's value. */
export function onInput(id: string, action: (value: string) => unknown): void {
  const field = element(id, HTMLElement) as HTMLInputElement | HTMLSelectElement;
  field.addEventListener("input", () => attempt(() => action(field.value)));
}

export function onClick(id: string, action: () => unknown): void {
  element(id, HTMLButtonElement).addEventListener("click", () => attempt(action));
}

/** Leaves equal text alone, so that a screen reader does not say it again. */
export function setText(id: string, text: string): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

/** Setting a field loses its caret and its undo history, so one that is already right is left alone. */
export function setValue(field: { value: string }, value: string): void {
  if (field.value !== value) {
    field.value = value;
  }
}

let noticeTimer: number | undefined;

export function notify(text: string): void {
  setText("notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText("notice", ""), NOTICE_MS);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Tells the user of a failure that the page can live with. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    notify(messageOf(error));
  }
}

export function download(name: string, contents: BlobPart): void {
  const link = make("a", "");
  link.download = name;
  // With a type that says nothing, browsers add no extension to the name.
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

export async function copy(text: string, success: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(success);
  } catch {
    const field = element("copy-text", HTMLTextAreaElement);
    field.value = text;
    element("copy-dialog", HTMLDialogElement).showModal();
    field.select();
  }
}

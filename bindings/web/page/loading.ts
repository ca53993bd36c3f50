// What covers the stage until it has a picture.

import { element, messageOf, onClick, setText } from "./dom.ts";

/** `share` is from 0 to 1, if it is known. */
export function showProgress(text: string, share?: number): void {
  const bar = element("load-progress", HTMLProgressElement);
  setText("load-text", text);
  if (share === undefined) {
    bar.removeAttribute("value");
  } else {
    bar.value = share;
  }
  element("loading", HTMLElement).hidden = false;
}

export function hideProgress(): void {
  element("loading", HTMLElement).hidden = true;
}

export function showFailure(error: unknown): void {
  showProgress(`gridcast could not start: ${messageOf(error)}.`);
  element("load-progress", HTMLElement).hidden = true;
  element("retry", HTMLElement).hidden = false;
  onClick("retry", () => location.reload());
}

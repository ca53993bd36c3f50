// The keyboard. Keys go to the picture wherever the focus is, but for text fields, and controls that were reached with Tab.

import type { Display } from "./display.ts";
import { attempt, element } from "./dom.ts";
import type { Tabs } from "./tabs.ts";

const NUDGES: Record<string, [east: number, south: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** The rest, such as Tab, Escape and F5, stay the browser's. */
const OURS = /^(Key|Digit|Arrow|Page|Bracket|Shift|Space$|Enter$|Minus$|Equal$|Comma$|Period$|Semicolon$|Quote$)/;
/** Those that work a control. */
const FOR_CONTROLS = /^(Arrow|Page|Shift|Space$|Enter$)/;
/** In the lab only these set something in motion. The others change the picture at once. */
const MOVES_IN_LAB = /^Key[WASDX]$/;

export async function switchFullscreen(display: Display): Promise<void> {
  await (document.fullscreenElement ? document.exitFullscreen() : element("stage", HTMLElement).requestFullscreen());
  display.screen.focus({ preventScroll: true });
}

export function listenToKeys(display: Display, tabs: Tabs, onPainted: () => void): void {
  const { stage, screen } = display;
  let isTabbing = false;

  function press({ code, repeat }: KeyboardEvent): unknown {
    const isInLab = tabs.view === "lab";
    const nudge = isInLab ? NUDGES[code] : undefined;
    if (nudge) {
      return stage.nudge(...nudge);
    }
    stage.hold(code, true);
    if (repeat) {
      return;
    }
    if (isInLab && (code === "Enter" || code === "KeyX")) {
      return stage.actAtQuery(code === "Enter");
    }
    if (code === "Enter") {
      return stage.click(true);
    }
    return code === "KeyF" ? switchFullscreen(display) : stage.press(code);
  }

  function letGo(): void {
    stage.letGo();
    onPainted();
  }

  /** These go by their letters, as in every program. */
  function pressShortcut(event: KeyboardEvent): void {
    const letter = event.key.toLowerCase();
    if (tabs.view === "lab" && !event.altKey && ["z", "y"].includes(letter)) {
      event.preventDefault();
      attempt(() => (letter === "y" || event.shiftKey ? stage.redo() : stage.undo()));
      display.redraw();
    }
    // A Mac reports no release of other keys while its command key is down.
    letGo();
  }

  addEventListener("pointerdown", () => (isTabbing = false), { capture: true });
  addEventListener("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const staysOnControl = isTabbing && target !== screen && target !== document.body;
    isTabbing ||= event.code === "Tab";
    if (tabs.view === "gpu" || target.closest("dialog, textarea, input[type=text]")) {
      return;
    }
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return pressShortcut(event);
    }
    if (!OURS.test(event.code) || (staysOnControl && FOR_CONTROLS.test(event.code))) {
      return;
    }
    event.preventDefault();
    // Shift may be the start of Shift+Tab.
    if (!staysOnControl && event.key !== "Shift") {
      screen.focus({ preventScroll: true });
    }
    attempt(() => press(event));
    if (tabs.view === "lab" && !MOVES_IN_LAB.test(event.code)) {
      display.redraw();
    } else {
      display.wake();
    }
  });
  addEventListener("keyup", ({ code }) => {
    stage.hold(code, false);
    if (code === "Enter") {
      stage.endStroke();
    }
    if (tabs.view === "lab") {
      onPainted();
    }
  });
  addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", letGo);
}

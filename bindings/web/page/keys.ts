// The keyboard, while the view has the focus.

import type { Display } from "./display.ts";
import { attempt, element } from "./dom.ts";

const NUDGES: Record<string, [east: number, south: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** The rest, such as Tab, Escape and F5, stay the browser's. */
const OURS = /^(Key|Digit|Arrow|Page|Bracket|Shift|Space$|Enter$|Minus$|Equal$|Comma$|Period$|Semicolon$|Quote$)/;
/** In the lab these change the picture at once, and set nothing in motion. */
const INSTANT = /^(Digit|Arrow|Space|Enter|Shift)/;

export async function switchFullscreen(display: Display): Promise<void> {
  await (document.fullscreenElement ? document.exitFullscreen() : element("stage", HTMLElement).requestFullscreen());
  display.screen.focus();
}

export function listenToKeys(display: Display, isInLab: () => boolean, onPainted: () => void): void {
  const { stage, screen } = display;

  function press({ code, repeat }: KeyboardEvent): unknown {
    const nudge = isInLab() ? NUDGES[code] : undefined;
    if (nudge) {
      return stage.nudge(...nudge);
    }
    stage.hold(code, true);
    if (repeat) {
      return;
    }
    if (code === "Enter" || (code === "KeyX" && isInLab())) {
      return stage.click(code === "Enter");
    }
    return code === "KeyF" ? switchFullscreen(display) : stage.press(code);
  }

  function letGo(): void {
    stage.letGo();
    onPainted();
  }

  screen.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      // A Mac reports no release of other keys while its command key is down.
      letGo();
    } else if (OURS.test(event.code)) {
      event.preventDefault();
      attempt(() => press(event));
      if (isInLab() && INSTANT.test(event.code)) {
        display.redraw();
      } else {
        display.wake();
      }
    }
  });
  screen.addEventListener("keyup", ({ code }) => {
    stage.hold(code, false);
    if (code === "Enter") {
      stage.endStroke();
      onPainted();
    }
  });
  screen.addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", letGo);
}

// The mouse and fingers, while walking.

import type { Display } from "./display.ts";
import { attempt } from "./dom.ts";
import type { Tabs } from "./tabs.ts";

const MOUSE_DEGREES_A_PIXEL = 0.12;
const FINGER_DEGREES_A_PIXEL = 0.35;
/** A mouse wheel's notch in each of a wheel event's units: pixels, lines and pages. */
const NOTCH = [100, 3, 1];
export const BUTTON = { main: 0, middle: 1, other: 2 };

/** Away from the user. */
export function notchesOf({ deltaY, deltaMode }: WheelEvent): number {
  return -deltaY / (NOTCH[deltaMode] ?? 1);
}

export function listenToPointers(display: Display, tabs: Tabs): void {
  const { stage, screen } = display;
  /** The last place of each pointer that is down. */
  const drags = new Map<number, PointerEvent>();
  const isLocked = (): boolean => document.pointerLockElement === screen;

  function turn(right: number, down: number, degreesAPixel: number): void {
    stage.turn(right * degreesAPixel, -down * degreesAPixel);
    display.wake();
  }

  function press(event: PointerEvent): void {
    if (isLocked()) {
      stage.click(event.button === BUTTON.main);
      display.wake();
      return;
    }
    screen.setPointerCapture(event.pointerId);
    drags.set(event.pointerId, event);
    if (event.pointerType === "mouse") {
      // Where the lock is refused, dragging still looks about.
      screen.requestPointerLock?.()?.catch(() => {});
      display.wake();
    }
  }

  function move(event: PointerEvent): void {
    const last = drags.get(event.pointerId);
    if (isLocked()) {
      turn(event.movementX, event.movementY, MOUSE_DEGREES_A_PIXEL);
    } else if (last && drags.size === 1) {
      // Two fingers zoom the page.
      drags.set(event.pointerId, event);
      turn(event.clientX - last.clientX, event.clientY - last.clientY, FINGER_DEGREES_A_PIXEL);
    }
  }

  screen.addEventListener("pointerdown", (event) => tabs.view !== "lab" && attempt(() => press(event)));
  screen.addEventListener("pointermove", move);
  screen.addEventListener("pointerup", ({ pointerId }) => drags.delete(pointerId));
  screen.addEventListener("pointercancel", ({ pointerId }) => drags.delete(pointerId));
  screen.addEventListener("contextmenu", (event) => event.preventDefault());
  screen.addEventListener("wheel", (event) => {
    // Until the view has taken the mouse, the wheel is the page's.
    if (isLocked() && !event.ctrlKey) {
      event.preventDefault();
      stage.scroll(notchesOf(event));
      display.redraw();
    }
  });
}

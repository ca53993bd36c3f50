// The mouse and fingers.

import type { Display } from "./display.ts";
import { attempt, element } from "./dom.ts";

const MOUSE_DEGREES_A_PIXEL = 0.12;
const FINGER_DEGREES_A_PIXEL = 0.35;
/** A mouse wheel's notch in each of a wheel event's units: pixels, lines and pages. */
const NOTCH = [100, 3, 1];
/** Shares of the stick's radius. */
const STICK_WALKS = 0.2;
const STICK_RUNS = 1.3;
const MAIN_BUTTON = 0;
const OTHER_BUTTON = 2;

export function listenToPointers(display: Display, isInLab: () => boolean, onPainted: () => void): void {
  const { stage, screen } = display;
  const tool = element("tool", HTMLSelectElement);
  /** The last place of each pointer that is down. */
  const drags = new Map<number, PointerEvent>();
  const isLocked = (): boolean => document.pointerLockElement === screen;

  function point({ clientX, clientY }: PointerEvent): void {
    const box = screen.getBoundingClientRect();
    stage.point((clientX - box.left) / box.width, (clientY - box.top) / box.height);
    display.redraw();
  }

  function turn(right: number, down: number, degreesAPixel: number): void {
    stage.turn(right * degreesAPixel, -down * degreesAPixel);
    display.wake();
  }

  function pressInLab(event: PointerEvent): void {
    point(event);
    if (event.button === OTHER_BUTTON || tool.value === "blast") {
      stage.click(false);
      display.wake();
    } else if (tool.value === "paint" && event.button === MAIN_BUTTON) {
      stage.click(true);
    }
  }

  function press(event: PointerEvent): void {
    if (isLocked()) {
      stage.click(event.button === MAIN_BUTTON);
      display.wake();
      return;
    }
    screen.setPointerCapture(event.pointerId);
    drags.set(event.pointerId, event);
    if (isInLab()) {
      pressInLab(event);
    } else if (event.pointerType === "mouse") {
      // Where the lock is refused, dragging still looks about.
      screen.requestPointerLock?.()?.catch(() => {});
      display.wake();
    }
  }

  function move(event: PointerEvent): void {
    const last = drags.get(event.pointerId);
    if (isInLab()) {
      point(event);
    } else if (isLocked()) {
      turn(event.movementX, event.movementY, MOUSE_DEGREES_A_PIXEL);
    } else if (last) {
      drags.set(event.pointerId, event);
      turn(event.clientX - last.clientX, event.clientY - last.clientY, FINGER_DEGREES_A_PIXEL);
    }
  }

  function release(event: PointerEvent): void {
    drags.delete(event.pointerId);
    stage.endStroke();
    onPainted();
  }

  screen.addEventListener("pointerdown", (event) => attempt(() => press(event)));
  screen.addEventListener("pointermove", (event) => attempt(() => move(event)));
  screen.addEventListener("pointerup", release);
  screen.addEventListener("pointercancel", release);
  screen.addEventListener("contextmenu", (event) => event.preventDefault());
  screen.addEventListener("wheel", (event) => {
    event.preventDefault();
    stage.scroll(-event.deltaY / (NOTCH[event.deltaMode] ?? 1));
    display.redraw();
  });
  if (matchMedia("(pointer: coarse)").matches) {
    tool.value = "move";
  }
  listenToStick(display);
  listenToThumbButtons(display);
}

function listenToStick(display: Display): void {
  const stick = element("stick", HTMLElement);
  const knob = element("knob", HTMLElement);

  function push(right: number, down: number): void {
    const length = Math.hypot(right, down);
    const isWalking = length > STICK_WALKS;
    display.stage.push(isWalking ? -down : 0, isWalking ? right : 0);
    display.stage.hold("ShiftLeft", length > STICK_RUNS);
    knob.style.translate = [right, down].map((part) => `${(part / Math.max(length, 1)) * 100}%`).join(" ");
    display.wake();
  }

  function follow(event: PointerEvent): void {
    const { left, top, width } = stick.getBoundingClientRect();
    push(((event.clientX - left) / width) * 2 - 1, ((event.clientY - top) / width) * 2 - 1);
  }

  stick.addEventListener("pointerdown", (event) => {
    event.stopPropagation();
    stick.setPointerCapture(event.pointerId);
    follow(event);
  });
  stick.addEventListener("pointermove", (event) => stick.hasPointerCapture(event.pointerId) && follow(event));
  stick.addEventListener("lostpointercapture", () => push(0, 0));
}

/** They act when touched, since a finger gives no click while another is on the stick. */
function listenToThumbButtons(display: Display): void {
  const { stage } = display;
  const jump = element("thumb-jump", HTMLButtonElement);

  function onTouch(button: HTMLButtonElement, action: () => void): void {
    button.addEventListener("pointerdown", () => {
      attempt(action);
      display.wake();
    });
  }

  onTouch(element("thumb-use", HTMLButtonElement), () => stage.click(false));
  onTouch(element("thumb-blast", HTMLButtonElement), () => stage.click(true));
  onTouch(jump, () => stage.hold("Space", true));
  jump.addEventListener("pointerleave", () => stage.hold("Space", false));
  jump.addEventListener("pointerup", () => stage.hold("Space", false));
}

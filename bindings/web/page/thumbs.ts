// The stick and the buttons of a touch screen.

import type { Display } from "./display.ts";
import { attempt, element, onClick, setText } from "./dom.ts";
import { switchFullscreen } from "./keys.ts";

/** Shares of the stick's radius. Between the first and its rim, the pace grows to a full walk. */
const STICK_WALKS = 0.15;
const STICK_RUNS = 1.3;

function listenToStick(display: Display): void {
  const stick = element("stick", HTMLElement);
  const knob = element("knob", HTMLElement);

  function push(right: number, down: number): void {
    const length = Math.hypot(right, down);
    const gain = length > STICK_WALKS ? (length - STICK_WALKS) / (1 - STICK_WALKS) / length : 0;
    display.stage.push(-down * gain, right * gain);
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

export function listenToThumbs(display: Display): void {
  const { stage } = display;
  let isCrouching = false;

  /** They act when touched, since a finger gives no click while another is on the stick. */
  function onTouch(id: string, action: () => void): HTMLButtonElement {
    const button = element(id, HTMLButtonElement);
    button.addEventListener("pointerdown", () => {
      attempt(action);
      display.wake();
    });
    return button;
  }

  listenToStick(display);
  onTouch("thumb-use", () => stage.click(false));
  onTouch("thumb-blast", () => stage.click(true));
  const lantern = onTouch("thumb-lantern", () => stage.press("KeyL"));
  const crouch = onTouch("thumb-crouch", () => stage.hold("KeyC", !isCrouching));
  const jump = onTouch("thumb-jump", () => stage.hold("Space", true));
  jump.addEventListener("pointerleave", () => stage.hold("Space", false));
  jump.addEventListener("pointerup", () => stage.hold("Space", false));
  onClick("thumb-fullscreen", () => switchFullscreen(display));
  element("thumb-fullscreen", HTMLElement).hidden = !document.fullscreenEnabled;
  document.addEventListener("fullscreenchange", () =>
    setText("thumb-fullscreen", document.fullscreenElement ? "Exit" : "Full"),
  );
  display.onShown.push((shown) => {
    isCrouching = shown.isCrouching;
    crouch.ariaPressed = `${isCrouching}`;
    lantern.ariaPressed = `${shown.hasLantern}`;
  });
}

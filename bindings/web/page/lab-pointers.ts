// The mouse and fingers, in the lab.

import type { Display } from "./display.ts";
import { attempt } from "./dom.ts";
import { chosenTool } from "./lab.ts";
import { BUTTON, notchesOf } from "./pointers.ts";
import type { Tabs } from "./tabs.ts";

/** In pixels. A press that moves less is a tap. */
const SLOP = 8;
/** A mouse that has been still for this long meant to be there. */
const REST_MS = 250;
const ZOOM_A_NOTCH = 1.5;

type Gesture = "undecided" | "stroke" | "pan" | "done";

interface Spot {
  x: number;
  y: number;
}

function distance(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function listenInLab(display: Display, tabs: Tabs, onPainted: () => void): void {
  const { stage, screen } = display;
  /** The last place of each pointer that is down; for one that is undecided, its first. */
  const pressed = new Map<number, Spot>();
  let gesture: Gesture = "done";
  /** Where the query goes back to if the mouse leaves, or a second finger comes. */
  let resting = stage.query();
  let lastMove = Number.NEGATIVE_INFINITY;

  function shares({ x, y }: Spot): [across: number, down: number] {
    const box = screen.getBoundingClientRect();
    return [(x - box.left) / box.width, (y - box.top) / box.height];
  }

  function noteRest({ timeStamp }: Event): void {
    if (timeStamp - lastMove > REST_MS) {
      resting = stage.query();
    }
    lastMove = timeStamp;
  }

  function goBack(): void {
    stage.pointAway();
    if (!stage.settings().pinned) {
      stage.setQuery(resting);
    }
  }

  function act(spot: Spot, tool = chosenTool()): void {
    gesture = tool === "paint" ? "stroke" : "done";
    stage.point(...shares(spot));
    if (tool === "pin") {
      stage.pin();
    } else {
      stage.click(tool === "paint");
    }
    if (tool === "blast") {
      display.wake();
    }
  }

  function press(event: PointerEvent): void {
    screen.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    if (pressed.size > 1) {
      stage.cancelStroke();
      goBack();
      gesture = "pan";
      return;
    }
    resting = stage.query();
    gesture = event.button === BUTTON.middle ? "pan" : "undecided";
    if (event.button === BUTTON.other) {
      act(event, "blast");
    } else if (gesture === "undecided" && event.pointerType === "mouse" && chosenTool() !== "pin") {
      act(event);
    }
  }

  /** Two fingers also zoom, about the one that is still. */
  function pan(event: PointerEvent, last: Spot): void {
    const [, other] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    const middle = (spot: Spot): Spot => (other ? { x: (spot.x + other.x) / 2, y: (spot.y + other.y) / 2 } : spot);
    const [fromX, fromY] = shares(middle(last));
    const [toX, toY] = shares(middle(event));
    stage.drag(toX - fromX, toY - fromY);
    if (other) {
      stage.zoom(Math.max(distance(event, other), SLOP) / Math.max(distance(last, other), SLOP), toX, toY);
    }
    pressed.set(event.pointerId, event);
  }

  function move(event: PointerEvent): void {
    const last = pressed.get(event.pointerId);
    if (last && gesture === "undecided" && distance(last, event) > SLOP) {
      gesture = "pan";
      if (chosenTool() === "paint") {
        act(last);
      }
    }
    if (last && gesture === "pan") {
      pan(event, last);
    } else if (!last) {
      noteRest(event);
      // Beside the map the query is where it was meant to be, and not where the mouse crossed the edge.
      if (!stage.point(...shares(event))) {
        goBack();
      }
    } else if (gesture === "stroke") {
      stage.point(...shares(event));
      pressed.set(event.pointerId, event);
    }
  }

  function release(event: PointerEvent): void {
    const first = pressed.get(event.pointerId);
    pressed.delete(event.pointerId);
    if (first && gesture === "undecided" && event.type === "pointerup") {
      act(first);
    }
    stage.endStroke();
    onPainted();
    keepQuery();
  }

  function keepQuery(): void {
    lastMove = Number.NEGATIVE_INFINITY;
  }

  function leave(event: PointerEvent): void {
    noteRest(event);
    goBack();
    keepQuery();
  }

  /** Browsers report a pinch on a touchpad as the wheel with Ctrl. */
  function turnWheel(event: WheelEvent): void {
    event.preventDefault();
    keepQuery();
    if (event.ctrlKey) {
      stage.zoom(ZOOM_A_NOTCH ** notchesOf(event), ...shares(event));
    } else {
      stage.scroll(notchesOf(event));
    }
  }

  function on<K extends keyof HTMLElementEventMap>(type: K, listener: (event: HTMLElementEventMap[K]) => void): void {
    screen.addEventListener(type, (event) => {
      if (tabs.view === "lab") {
        attempt(() => listener(event));
        display.redraw();
      }
    });
  }

  on("pointerdown", press);
  on("pointermove", move);
  on("pointerup", release);
  on("pointercancel", release);
  on("pointerleave", leave);
  on("wheel", turnWheel);
  addEventListener("keydown", keepQuery);
}

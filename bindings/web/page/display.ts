// Draws the stage on the chosen backend, and only while its picture can change.

import { GpuScreen, type Settings, type Shown, Stage } from "#gridcast";
import { type Adapter, NO_ADAPTER, title } from "./adapter.ts";
import { attempt, download, element, messageOf, notify, setText } from "./dom.ts";
import { hideProgress, showProgress } from "./loading.ts";

export const BACKENDS = ["auto", "gpu", "cpu"] as const;
export type Backend = (typeof BACKENDS)[number];

/** Time runs on for this long after the player's last act, so that doors, walls and falls come to rest. */
const LINGER_MS = 3000;
const RATE_MS = 500;

function plainContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) {
    throw new Error("this browser cannot draw on a canvas");
  }
  return context;
}

/** Only the browser knows how it snapped a box to the screen's pixels, but not all say, or say it right. */
function pixels(length: number, snapped: number | undefined): number {
  const exact = length * devicePixelRatio;
  return snapped !== undefined && Math.abs(snapped - exact) < 1 ? snapped : Math.round(exact);
}

export class Display {
  readonly screen = element("screen", HTMLElement);
  private readonly gpuCanvas = element("gpu-canvas", HTMLCanvasElement);
  private readonly cpuCanvas = element("cpu-canvas", HTMLCanvasElement);
  readonly stage = new Stage(plainContext(this.cpuCanvas), plainContext(element("minimap-canvas", HTMLCanvasElement)));
  readonly onShown: ((shown: Shown) => void)[] = [];
  readonly onWake: (() => void)[] = [];
  backend: Backend = "auto";
  private gpu: "shut" | "opening" | "open" = "shut";
  private gpuFailure = "";
  private watchedDevice: GPUDevice | undefined;
  /** Until a device has drawn its first frame, for which it compiles the kernels. */
  private isCompiling = false;
  private isStarted = false;
  private isVisible = false;
  private isRequested = false;
  private awakeUntil = 0;
  /** Undefined at rest, when the world's time stands still. */
  private lastFrame: number | undefined;
  private counting = { since: 0, frames: 0, rate: "" };

  constructor(private readonly adapter: Adapter | null) {
    new ResizeObserver(([entry]) => entry && this.resize(entry)).observe(this.screen);
  }

  /** Nothing is drawn before this, so the first frame is of the right level, place and backend. */
  start(): void {
    showProgress("Drawing the first frame…");
    this.isStarted = true;
    this.screen.focus({ preventScroll: true });
    this.redraw();
  }

  set(change: Partial<Settings>): void {
    this.stage.apply({ ...this.stage.settings(), ...change });
    this.redraw();
  }

  private resize(entry: ResizeObserverEntry): void {
    const { width, height } = entry.contentRect;
    this.isVisible = width > 0 && height > 0;
    const snapped = entry.devicePixelContentBoxSize?.[0];
    this.stage.resize(pixels(width, snapped?.inlineSize), pixels(height, snapped?.blockSize));
    this.screen.style.setProperty("--side", `${Math.min(width, height)}px`);
    this.redraw();
  }

  private get wantsGpu(): boolean {
    return this.adapter !== null && (this.backend === "gpu" || (this.backend === "auto" && !this.adapter.isSoftware));
  }

  /** Choosing anew also gives a GPU that has failed another try. */
  async choose(backend: Backend): Promise<void> {
    this.backend = backend;
    this.gpuFailure = "";
    if (this.wantsGpu && this.gpu === "shut") {
      this.gpu = "opening";
      try {
        this.stage.useGpu(await GpuScreen.open(this.gpuCanvas));
        this.gpu = "open";
      } catch (error) {
        this.loseGpu(messageOf(error));
      }
    }
    this.redraw();
  }

  private loseGpu(cause: string): void {
    this.gpu = "shut";
    this.isCompiling = false;
    this.gpuFailure = `WebGPU stopped, so the CPU is drawing (${cause}).`;
    notify(this.gpuFailure);
  }

  /** Draws once, and lets no time pass. */
  redraw(): void {
    if (this.isStarted && !this.isRequested) {
      this.isRequested = true;
      requestAnimationFrame((now) => attempt(() => this.frame(now)));
    }
  }

  wake(): void {
    element("invitation", HTMLElement).hidden = true;
    for (const listener of this.onWake) {
      listener();
    }
    this.awakeUntil = performance.now() + LINGER_MS;
    this.redraw();
  }

  private frame(now: number): void {
    const last = this.lastFrame;
    this.isRequested = false;
    this.lastFrame = undefined;
    if (!this.isCompiling) {
      hideProgress();
    }
    if (!this.isVisible) {
      return;
    }
    if (this.stage.update(last === undefined ? 0 : (now - last) / 1000)) {
      this.awakeUntil = now + LINGER_MS;
    }
    const isAwake = now < this.awakeUntil;
    this.count(now, isAwake && last !== undefined);
    this.draw();
    if (isAwake) {
      this.lastFrame = now;
      this.redraw();
    }
  }

  private count(now: number, isRunning: boolean): void {
    const { since, frames } = this.counting;
    if (!isRunning) {
      this.counting = { since: now, frames: 0, rate: "" };
    } else if (now - since < RATE_MS) {
      this.counting.frames += 1;
    } else {
      this.counting = { since: now, frames: 0, rate: ` · ${Math.round(((frames + 1) * 1000) / (now - since))} fps` };
    }
  }

  private draw(): HTMLCanvasElement {
    const shown = this.stage.draw(Math.max(1, Math.round(devicePixelRatio)), this.wantsGpu);
    if (shown.gpuFailure !== null) {
      this.loseGpu(shown.gpuFailure);
    }
    this.gpuCanvas.hidden = !shown.onGpu;
    this.cpuCanvas.hidden = shown.onGpu;
    if (shown.onGpu) {
      this.watchDevice();
    }
    setText("in-use", shown.onGpu ? `WebGPU${this.adapter?.isSoftware ? " (software)" : ""}` : "CPU");
    setText("rate", `${shown.size.join("×")}${this.counting.rate}${shown.overflowed ? " · too much in view" : ""}`);
    setText("backend-reason", this.reason());
    for (const listener of this.onShown) {
      listener(shown);
    }
    if (shown.lab && shown.lab.progress < 1) {
      this.redraw();
    }
    return shown.onGpu ? this.gpuCanvas : this.cpuCanvas;
  }

  /** A device that is lost at rest blanks its canvas, and only a frame finds that out. */
  private watchDevice(): void {
    const device = this.gpuCanvas.getContext("webgpu")?.getConfiguration?.()?.device;
    if (device && device !== this.watchedDevice) {
      this.watchedDevice = device;
      device.lost.then(() => this.redraw());
      this.isCompiling = true;
      showProgress("Compiling the kernels for your GPU…");
      const finish = (): void => {
        this.isCompiling = false;
        hideProgress();
      };
      device.queue.onSubmittedWorkDone().then(finish, finish);
    }
  }

  private reason(): string {
    if (this.adapter === null) {
      return `${NO_ADAPTER}, so the CPU is drawing.`;
    }
    if (this.wantsGpu) {
      return this.gpuFailure || `WebGPU is drawing, on ${title(this.adapter)}.`;
    }
    return this.backend === "cpu"
      ? "One thread of the CPU is drawing, and gives the same pixels as WebGPU."
      : `The CPU is drawing, since it is faster than the only adapter, ${title(this.adapter)}.`;
  }

  screenshot(): void {
    // A WebGPU canvas can be read only in the task that drew on it.
    this.draw().toBlob((png) => (png ? download("gridcast.png", png) : notify("The screenshot could not be made.")));
  }
}

// The panel "Your GPU".

import { type Adapter, NO_ADAPTER } from "./adapter.ts";
import { copy, element, make, onClick } from "./dom.ts";
import { asHtml, asMarkdown, chart, checkedTable, type Table, timedTable } from "./report.ts";
import type { News, Order, Task } from "./worker.ts";
import type { Workshop } from "./workshop.ts";

const SOFTWARE = "This is a software adapter: the CPU imitating a GPU. Its times say nothing about real ones.";

export function connectMeasuring(module: WebAssembly.Module, adapter: Adapter | null, workshop: Workshop): void {
  const progress = element("progress", HTMLProgressElement);
  const outcome = element("outcome", HTMLElement);
  const cancel = element("cancel", HTMLButtonElement);
  const starters = { verify: element("verify", HTMLButtonElement), bench: element("bench", HTMLButtonElement) };
  const gpu = adapter ? [adapter.isSoftware ? "Software GPU" : "GPU"] : [];
  const about = adapter ? `Adapter: ${adapter.name}.` : `${NO_ADAPTER}, so only the CPU can be checked and timed.`;
  const caveats = adapter?.isSoftware ? [SOFTWARE] : [];
  const tables = new Map<string, Table>();
  let running: { worker: Worker; kind: Task["kind"] } | undefined;

  function say(text: string, className: string): void {
    outcome.textContent = text;
    outcome.className = className;
    element("running", HTMLElement).hidden = !running;
    for (const button of Object.values(starters)) {
      button.disabled = Boolean(running);
    }
  }

  function stop(text: string, className: string): void {
    const starter = running && document.activeElement === cancel ? starters[running.kind] : undefined;
    running?.worker.terminate();
    running = undefined;
    say(text, className);
    starter?.focus();
  }

  function showTable(id: string, table: Table, ...more: HTMLElement[]): void {
    tables.set(id, table);
    element(id, HTMLElement).replaceChildren(asHtml(table), ...more);
    element("copy-results", HTMLElement).hidden = false;
  }

  function hear(news: News, map: string): void {
    if ("share" in news) {
      progress.value = news.share;
    } else if ("checked" in news) {
      const faults = news.checked.flatMap(({ verdicts }) => verdicts).filter(({ first_fault }) => first_fault).length;
      const where = adapter ? "the CPU and by WebGPU" : "the CPU. No GPU was checked";
      showTable("verified", checkedTable(news.checked, map, gpu));
      if (faults > 0) {
        stop(`${faults} of the kernels differ from the reference.`, "bad");
      } else {
        stop(`Every kernel gives the reference's bytes, on ${where}.`, "good");
      }
    } else if ("timed" in news) {
      showTable("timed", timedTable(news.timed, map, gpu), chart(news.timed, gpu));
      stop("The benchmark is done.", "good");
    } else {
      stop(`It failed: ${news.failure}`, "bad");
    }
  }

  function start(task: Task, text: string): void {
    const { good } = workshop.work;
    const order: Order = { task, module, world: workshop.level.toBytes(workshop.painting), withGpu: adapter !== null };
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<News>) => hear(data, good.name));
    worker.addEventListener("error", () => stop("It failed: its worker could not run.", "bad"));
    worker.postMessage(order);
    running = { worker, kind: task.kind };
    progress.removeAttribute("value");
    say(text, "");
    cancel.focus();
  }

  element("adapter", HTMLElement).append(about, " ", ...caveats.map((text) => make("span", "caution", text)));
  onClick("verify", () => start({ kind: "verify" }, "Verifying…"));
  onClick("bench", () => {
    const [width = 0, height = 0] = element("frame-size", HTMLSelectElement).value.split("x").map(Number);
    start({ kind: "bench", width, height }, "Timing… Leave this page in front, and the machine quiet.");
  });
  onClick("cancel", () => stop("Cancelled.", ""));
  onClick("copy-results", () => {
    const heading = [`gridcast in ${navigator.userAgent}`, about, ...caveats];
    return copy([...heading, ...Array.from(tables.values(), asMarkdown)].join("\n\n"), "Copied the results.");
  });
}

// The panel "Your GPU".

import { type Adapter, NO_ADAPTER } from "./adapter.ts";
import { copy, element, make, onClick } from "./dom.ts";
import { type Project, titleOf } from "./project.ts";
import { asHtml, asMarkdown, chart, checkedTable, type Table, timedTable } from "./report.ts";
import type { News, Order, Task } from "./worker.ts";
import type { Workshop } from "./workshop.ts";

const OLD = "These results are old: the map has changed since.";
const SOFTWARE = "This is a software adapter: the CPU imitating a GPU. Its times say nothing about real ones.";

export function connectMeasuring(module: WebAssembly.Module, adapter: Adapter | null, workshop: Workshop): void {
  const progress = element("progress", HTMLProgressElement);
  const outcome = element("outcome", HTMLElement);
  const cancel = element("cancel", HTMLButtonElement);
  const starters = { verify: element("verify", HTMLButtonElement), bench: element("bench", HTMLButtonElement) };
  const gpu = adapter ? [adapter.isSoftware ? "Software GPU" : "GPU"] : [];
  const about = adapter ? `Adapter: ${adapter.name}.` : `${NO_ADAPTER}, so only the CPU can be checked and timed.`;
  const caveats = adapter?.isSoftware ? [SOFTWARE] : [];
  /** By the id of the place where each shows, with the map that it is of. */
  const results = new Map<string, { table: Table; map: Project }>();
  /** The map that the outcome speaks of, if it is a verdict. */
  let judged: Project | undefined;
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

  function isOld(map: Project): boolean {
    return map !== workshop.work.good;
  }

  function markOld(): void {
    for (const [id, { map }] of results) {
      element(id, HTMLElement).classList.toggle("old", isOld(map));
    }
    if (judged && isOld(judged)) {
      judged = undefined;
      say("", "");
    }
  }

  function showTable(id: string, table: Table, map: Project, ...more: HTMLElement[]): void {
    results.set(id, { table, map });
    element(id, HTMLElement).replaceChildren(make("p", "caution if-old", OLD), ...asHtml(table), ...more);
    element("copy-results", HTMLElement).hidden = false;
    judged = map;
  }

  function hear(news: News, map: Project): void {
    if ("share" in news) {
      progress.value = news.share;
    } else if ("checked" in news) {
      const faults = news.checked.flatMap(({ verdicts }) => verdicts).filter(({ first_fault }) => first_fault).length;
      const where = adapter ? "the CPU and by WebGPU" : "the CPU. No GPU was checked";
      showTable("verified", checkedTable(news.checked, titleOf(map), gpu), map);
      if (faults > 0) {
        stop(`${faults} of the kernels differ from the reference.`, "bad");
      } else {
        stop(`Every kernel gives the reference's bytes, on ${where}.`, "good");
      }
    } else if ("timed" in news) {
      showTable("timed", timedTable(news.timed, titleOf(map), gpu), map, chart(news.timed, gpu));
      stop("The benchmark is done.", "good");
    } else if (news.failure.startsWith("the device was lost")) {
      stop("The device was lost, so the run could not finish. That says nothing of its results: try again.", "bad");
    } else {
      stop(`It failed: ${news.failure}`, "bad");
    }
    markOld();
  }

  function start(task: Task, text: string): void {
    workshop.settle();
    const { good } = workshop.work;
    const id = task.kind === "verify" ? "verified" : "timed";
    // If the run fails, the last one's results must not pass for its own.
    element(id, HTMLElement).replaceChildren();
    results.delete(id);
    element("copy-results", HTMLElement).hidden = results.size === 0;
    judged = undefined;
    const order: Order = { task, module, world: workshop.level.toBytes(workshop.painting), withGpu: adapter !== null };
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<News>) => hear(data, good));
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
  workshop.onChange.push(markOld);
  onClick("cancel", () => stop("Cancelled.", ""));
  onClick("copy-results", () => {
    const heading = [`gridcast in ${navigator.userAgent}`, about, ...caveats];
    const tables = [...results.values()].flatMap(({ table, map }) => [...(isOld(map) ? [OLD] : []), asMarkdown(table)]);
    return copy([...heading, ...tables].join("\n\n"), "Copied the results.");
  });
}

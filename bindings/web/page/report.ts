// The results of `verify` and `bench`, as tables, a chart, and text to copy.

import type { Checked, Timed, Verdict } from "#gridcast";
import { make } from "./dom.ts";

export interface Table {
  caption: string;
  heads: string[];
  rows: string[][];
}

const FAULT = "DIFFERS";
/** The share of the chart's width that the longest bar takes, leaving room for its figure. */
const LONGEST_BAR_PERCENT = 65;

function figure(value: number | null): string {
  return value?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "–";
}

function verdictText({ compared, first_fault }: Verdict): string {
  return first_fault ?? `${compared.toLocaleString("en")} equal`;
}

export function checkedTable(checked: Checked[], map: string, gpu: string[]): Table {
  return {
    caption: `Values against the reference, on ${map} and random worlds`,
    heads: ["Kernel", "CPU", ...gpu, "Fingerprint"],
    rows: checked.map(({ kernel, verdicts, fingerprint }) => [kernel, ...verdicts.map(verdictText), fingerprint]),
  };
}

function pairs(timed: Timed[]): [name: string, cpu: Timed, gpu: Timed | undefined][] {
  return timed
    .filter(({ backend }) => backend === "cpu")
    .map((cpu) => [
      `${cpu.batch.toLocaleString("en")} ${cpu.unit.replace(/(\d)x(\d)/, "$1×$2")}`,
      cpu,
      timed.find(({ backend, job }) => backend === "gpu" && job === cpu.job),
    ]);
}

function timedCells(cpu: Timed, gpu: Timed | undefined): string[] {
  if (!gpu) {
    return [figure(cpu.median_ms)];
  }
  const overtakes = gpu.overtakes_cpu_at === null ? `not by ${gpu.largest_batch_tried}` : `${gpu.overtakes_cpu_at}`;
  const times = [cpu.median_ms, gpu.median_ms, gpu.no_readback_ms, gpu.device_ms].map(figure);
  return [...times, `${figure(cpu.median_ms / gpu.median_ms)}×`, overtakes];
}

export function timedTable(timed: Timed[], map: string, gpu: string[]): Table {
  const gpuHeads = gpu.flatMap((name) => [name, "No readback", "By its own clock", "Speed-up", "Wins from a batch of"]);
  return {
    caption: `Median milliseconds, on ${map}`,
    heads: ["Job", "CPU", ...gpuHeads],
    rows: pairs(timed).map(([name, cpu, gpu]) => [name, ...timedCells(cpu, gpu)]),
  };
}

export function asHtml({ caption, heads, rows }: Table): HTMLElement {
  const cell = (text: string, column: number): HTMLElement =>
    make(column === 0 ? "th" : "td", text.startsWith(FAULT) ? "bad" : "", text);
  const head = make("thead", "", make("tr", "", ...heads.map((text) => make("th", "", text))));
  const body = make("tbody", "", ...rows.map((row) => make("tr", "", ...row.map(cell))));
  return make("div", "scrolls", make("table", "", make("caption", "", caption), head, body));
}

export function asMarkdown({ caption, heads, rows }: Table): string {
  const lines = [heads, heads.map((_, column) => (column === 0 ? "---" : "--:")), ...rows];
  const plain = (text: string): string => text.replace(/[\\`*_<>[\]|]/g, "\\$&");
  return `${plain(caption)}\n\n${lines.map((cells) => `| ${cells.map(plain).join(" | ")} |`).join("\n")}`;
}

function painted(className: string, series: number): HTMLElement {
  const span = make("span", className);
  span.dataset.series = `${series}`;
  return span;
}

/** Each job has a scale of its own. */
export function chart(timed: Timed[], gpu: string[]): HTMLElement {
  const names = ["CPU", ...gpu.flatMap((name) => [name, "with no readback"])];
  const legend = names.flatMap((name, series) => [make("span", "series", painted("swatch", series), name), " "]);
  const groups = pairs(timed).flatMap(([name, cpu, gpu]) => {
    const times = gpu ? [cpu.median_ms, gpu.median_ms, gpu.no_readback_ms ?? 0] : [cpu.median_ms];
    const longest = Math.max(...(gpu ? times : timed.map(({ median_ms }) => median_ms)));
    const bars = times.map((time, series) => {
      const bar = painted("", series);
      bar.style.width = `max(2px, ${(time / longest) * LONGEST_BAR_PERCENT}%)`;
      return make("div", "bar", bar, `${figure(time)} ms`);
    });
    return [make("div", "", name), make("div", "", ...bars)];
  });
  const caption = make("figcaption", "", "Time for each job; shorter is better");
  return make("figure", "", caption, make("p", "", ...legend), make("div", "chart", ...groups));
}

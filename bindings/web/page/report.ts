// The results of `verify` and `bench`, as tables, a chart, and text to copy.

import type { Checked, Timed, Verdict } from "#gridcast";
import { make } from "./dom.ts";

export interface Table {
  caption: string;
  heads: string[];
  rows: string[][];
  /** What its labels mean. */
  glossary: [label: string, meaning: string][];
}

const KERNELS: Record<string, [string, string]> = {
  frames: ["Frames", "Single pictures of several sizes, with their depth and ids."],
  views: ["Small views", "Many pictures at once, as agents see them."],
  rays: ["Rays", "Where each of many rays first meets a wall."],
  scans: ["Lidar scans", "Fans of rays, as a robot’s sensor takes them."],
  sight: ["Sight", "The cells that can be seen from a cell."],
  blasts: ["Blasts", "The force that reaches each cell, and what it breaks."],
};
const JOBS: Record<string, string> = {
  frame: "One picture from the start, whose light is already known.",
  light: "The same, but the sunlight is worked out anew each time.",
  views: "Small pictures from all over the map, as for training agents.",
  rays: "Lidar scans from all over the map, as for a robot.",
  sight: "The cells that can be seen from each of many places.",
  blast: "The force that reaches each cell from each of many places.",
};
const LEFT_ON_GPU = "Left on the GPU";

const FAULT = "DIFFERS";
/** The share of the chart's width that the longest bar takes, leaving room for its figure. */
const LONGEST_BAR_PERCENT = 55;

function figure(value: number | null): string {
  return value?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "–";
}

function verdictText({ compared, first_fault }: Verdict): string {
  return first_fault ?? `${compared.toLocaleString("en")} equal`;
}

export function checkedTable(checked: Checked[], map: string, gpu: string[]): Table {
  return {
    caption: `Values against the reference, on ${map} and random worlds`,
    heads: ["Check", "CPU", ...gpu, "Fingerprint"],
    rows: checked.map(({ kernel, verdicts, fingerprint }) => [
      KERNELS[kernel]?.[0] ?? kernel,
      ...verdicts.map(verdictText),
      fingerprint,
    ]),
    glossary: [
      ...Object.values(KERNELS),
      ["Fingerprint", "A checksum of the right results. For one map, it is the same on every machine."],
    ],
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
  const overtakes = gpu.overtakes_cpu_at === null ? `not up to ${gpu.largest_batch_tried}` : `${gpu.overtakes_cpu_at}`;
  const times = [cpu.median_ms, gpu.median_ms, gpu.no_readback_ms, gpu.device_ms].map(figure);
  return [...times, `${figure(cpu.median_ms / gpu.median_ms)}×`, overtakes];
}

export function timedTable(timed: Timed[], map: string, gpu: string[]): Table {
  const gpuColumns = (name: string): Table["glossary"] => [
    [name, "The time until the results are back in the page’s memory."],
    [LEFT_ON_GPU, "The time if they are not copied back, as when they go to the screen."],
    ["GPU’s own time", "What the GPU’s clock says of the work alone, if it has one."],
    ["Times as fast", "The CPU’s time over the GPU’s. Above 1, the GPU wins."],
    ["GPU wins from", "How many at once it takes for the GPU to be faster."],
  ];
  const columns: Table["glossary"] = [["CPU", "The time on one thread of the processor."], ...gpu.flatMap(gpuColumns)];
  return {
    caption: `Milliseconds for each job, the median of several runs, on ${map}`,
    heads: ["Job", ...columns.map(([head]) => head)],
    rows: pairs(timed).map(([name, cpu, gpu]) => [name, ...timedCells(cpu, gpu)]),
    glossary: [...pairs(timed).map(([name, { job }]): [string, string] => [name, JOBS[job] ?? ""]), ...columns],
  };
}

export function asHtml({ caption, heads, rows, glossary }: Table): HTMLElement[] {
  const cell = (text: string, column: number): HTMLElement =>
    make(column === 0 ? "th" : "td", text.startsWith(FAULT) ? "bad" : "", text);
  const head = make("thead", "", make("tr", "", ...heads.map((text) => make("th", "", text))));
  const body = make("tbody", "", ...rows.map((row) => make("tr", "", ...row.map(cell))));
  const terms = glossary.map(([label, meaning]) => make("div", "", make("dt", "", label), make("dd", "", meaning)));
  return [
    make("h3", "", caption),
    make("div", "scrolls", make("table", "", head, body)),
    make("dl", "glossary", ...terms),
  ];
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
  const names = ["CPU", ...gpu.flatMap((name) => [name, LEFT_ON_GPU])];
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

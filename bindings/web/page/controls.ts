// The controls of the walk and the lab. They follow the stage, which keys and the wheel also change.

import { methodTitles, renderScales, type Settings, type Shown } from "#gridcast";
import { BACKENDS, type Display } from "./display.ts";
import { element, make, onClick, setText, setValue } from "./dom.ts";
import { switchFullscreen } from "./keys.ts";

/** Each is the id of its control, and its name in a link. */
export const SETTINGS = ["fov", "shading", "scale", "minimap", "method", "radius"] as const;
const MINIMAP_BESIDE = 1;
const MINIMAP_OFF = 2;

function control(name: keyof Settings): HTMLInputElement | HTMLSelectElement {
  const found = element(name, HTMLElement);
  return found instanceof HTMLInputElement ? found : element(name, HTMLSelectElement);
}

function isCheckbox(field: HTMLElement): field is HTMLInputElement & { type: "checkbox" } {
  return field instanceof HTMLInputElement && field.type === "checkbox";
}

function fill(id: string, titles: string[]): void {
  element(id, HTMLSelectElement).replaceChildren(...titles.map((title, number) => new Option(title, `${number}`)));
}

function showSettings(settings: Settings): void {
  for (const name of SETTINGS) {
    const field = control(name);
    if (isCheckbox(field)) {
      field.checked = settings[name] !== 0;
    } else {
      setValue(field, `${settings[name]}`);
    }
  }
  setText("fov-value", `${Math.round(settings.fov)}°`);
  setText("radius-value", `${settings.radius}`);
}

function showLegend({ cell, legend }: Shown): void {
  setText("legend-title", `From cell ${cell.join(", ")}`);
  const rows = legend.map(([count, label, [red, green, blue]]) => {
    const swatch = make("span", "swatch");
    swatch.style.background = `rgb(${red} ${green} ${blue})`;
    return make("tr", "", make("th", "", swatch, label), make("td", "", count.toLocaleString("en")));
  });
  element("legend-rows", HTMLElement).replaceChildren(...rows);
}

export function connectControls(display: Display): void {
  const { stage } = display;
  const backend = element("backend", HTMLSelectElement);
  fill("method", methodTitles());
  const percentages = Array.from(renderScales(), (scale) => `${Math.round(scale * 100)}%`);
  fill("scale", percentages);
  for (const name of SETTINGS) {
    const field = control(name);
    field.addEventListener("input", () => {
      stage.apply({ ...stage.settings(), [name]: Number(isCheckbox(field) ? field.checked : field.value) });
      display.redraw();
    });
  }
  backend.addEventListener("input", () => display.choose(BACKENDS[backend.selectedIndex] ?? "auto"));
  onClick("screenshot", () => display.screenshot());
  onClick("lab-screenshot", () => display.screenshot());
  onClick("fullscreen", () => switchFullscreen(display));
  element("fullscreen", HTMLElement).hidden = !document.fullscreenEnabled;

  display.onShown = (shown: Shown): void => {
    const settings = stage.settings();
    const isLab = shown.legend.length > 0;
    showSettings(settings);
    setValue(backend, display.backend);
    display.screen.classList.toggle("beside", settings.minimap === MINIMAP_BESIDE && !isLab);
    element("minimap-canvas", HTMLElement).hidden = settings.minimap === MINIMAP_OFF;
    if (isLab) {
      showLegend(shown);
    }
  };
}

// The controls that name one of the stage's settings in their `data-setting`. They follow the stage, which keys also change.

import { methods, renderScales, type Settings } from "#gridcast";
import { BACKENDS, type Display } from "./display.ts";
import { attempt, element, onClick, onInput, setText, setValue } from "./dom.ts";
import { switchFullscreen } from "./keys.ts";
import type { Workshop } from "./workshop.ts";

type Field = HTMLInputElement | HTMLSelectElement;

const MINIMAP_BESIDE = 1;
const MINIMAP_OFF = 2;
/** For the player's own floor, and for no place. */
const UNSET = -1;
const NOON = 12;
const MINUTES_AN_HOUR = 60;

function isCheckbox(field: Field): field is HTMLInputElement & { type: "checkbox" } {
  return field.type === "checkbox";
}

function settingOf(field: Field): keyof Settings {
  return field.dataset.setting as keyof Settings;
}

function fill(id: string, titles: string[], first = 0): void {
  const options = titles.map((title, number) => new Option(title, `${first + number}`));
  element(id, HTMLSelectElement).replaceChildren(...options);
}

function clock(hour: number): string {
  const minutes = Math.round(hour * MINUTES_AN_HOUR);
  return `${Math.floor(minutes / MINUTES_AN_HOUR)}:${`${minutes % MINUTES_AN_HOUR}`.padStart(2, "0")}`;
}

export function connectControls(display: Display, workshop: Workshop): void {
  const { stage } = display;
  const fields = document.querySelectorAll<Field>("[data-setting]");
  const usual = stage.settings();
  let sights = stage.sights();

  function offerSights(): void {
    sights = stage.sights();
    const floors = sights.floors.map((height, number) => `Floor ${number}, at height ${height}`);
    for (const id of ["minimap-floor", "lab-floor"]) {
      fill(id, ["Where you are", ...floors], UNSET);
      element(id, HTMLSelectElement).disabled = floors.length < 2;
    }
    fill("place", ["A place…", ...sights.places.map(([name]) => name)], UNSET);
    element("hour", HTMLInputElement).disabled = !sights.hasSky;
    showSettings();
  }

  function showSettings(): void {
    const settings = stage.settings();
    const { hour, isOwn } = stage.clock();
    const time = hour === null ? "–" : clock(hour);
    for (const field of fields) {
      const value = settingOf(field) === "hour" ? (hour ?? NOON) : settings[settingOf(field)];
      if (isCheckbox(field)) {
        field.checked = value !== 0;
      } else {
        setValue(field, `${value}`);
      }
    }
    setText("fov-value", `${Math.round(settings.fov)}°`);
    setText("hour-value", sights.hasSky ? time : "No sky");
    element("hour", HTMLElement).ariaValueText = time;
    element("reset-fov", HTMLButtonElement).disabled = settings.fov === usual.fov;
    element("reset-hour", HTMLButtonElement).disabled = isOwn;
    setValue(element("backend", HTMLSelectElement), display.backend);
    const isLab = document.body.dataset.view === "lab";
    display.screen.classList.toggle("beside", settings.minimap === MINIMAP_BESIDE && !isLab);
    element("minimap-canvas", HTMLElement).hidden = settings.minimap === MINIMAP_OFF;
  }

  function goTo(choice: number): void {
    stage.stand(Float64Array.from(sights.places[choice]?.[1] ?? []));
    display.redraw();
  }

  fill(
    "method",
    methods().map(([title]) => title),
  );
  fill(
    "scale",
    Array.from(renderScales(), (scale) => `${Math.round(scale * 100)}%`),
  );
  for (const field of fields) {
    const value = (): number => Number(isCheckbox(field) ? field.checked : field.value);
    field.addEventListener("input", () => attempt(() => display.set({ [settingOf(field)]: value() })));
  }
  onInput("place", (choice) => goTo(Number(choice)));
  // Once the player has walked off, the same place can be chosen again.
  display.onWake.push(() => setValue(element("place", HTMLSelectElement), `${UNSET}`));
  onInput("backend", (name) => display.choose(BACKENDS.find((backend) => backend === name) ?? "auto"));
  onClick("reset-fov", () => display.set({ fov: usual.fov }));
  onClick("reset-hour", () => {
    stage.resetLight();
    display.redraw();
  });
  onClick("screenshot", () => display.screenshot());
  onClick("restart", () => workshop.restart());
  onClick("fullscreen", () => switchFullscreen(display));
  element("fullscreen", HTMLElement).hidden = !document.fullscreenEnabled;
  workshop.onChange.push(offerSights);
  display.onShown.push(showSettings);
}

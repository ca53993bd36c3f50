// Loads the module and joins the parts of the page.

import { findAdapter } from "./adapter.ts";
import { connectControls } from "./controls.ts";
import { Display } from "./display.ts";
import { element, messageOf, onClick, setText } from "./dom.ts";
import { connectEarlier } from "./earlier.ts";
import { connectEditor } from "./editor.ts";
import { listenToKeys } from "./keys.ts";
import { connectMeasuring } from "./measure.ts";
import { loadModule } from "./module.ts";
import { listenToPointers } from "./pointers.ts";
import { Session } from "./session.ts";
import { Tabs } from "./tabs.ts";
import { Workshop } from "./workshop.ts";

async function start(): Promise<void> {
  const [module, adapter] = await Promise.all([loadModule(), findAdapter()]);
  const display = new Display(adapter);
  const workshop = new Workshop(display);
  const tabs = new Tabs((view) => {
    document.exitPointerLock?.();
    display.stage.letGo();
    display.stage.showLab(view === "lab");
    display.redraw();
  });
  const isInLab = (): boolean => tabs.view === "lab";
  const onPainted = (): void => workshop.notePainting();
  connectControls(display);
  connectEditor(workshop, () => tabs.show("map"));
  connectMeasuring(module, adapter, workshop);
  await new Session(display, workshop, tabs).start();
  connectEarlier(workshop);
  listenToKeys(display, isInLab, onPainted);
  listenToPointers(display, isInLab, onPainted);
  onClick("restart", () => workshop.enter([]));
  onClick("unpaint", () => workshop.unpaint());
  for (const waiting of document.querySelectorAll("[inert]")) {
    waiting.removeAttribute("inert");
  }
  element("loading", HTMLElement).hidden = true;
  display.screen.focus();
}

start().catch((error: unknown) => {
  element("load-progress", HTMLElement).hidden = true;
  setText("load-text", `gridcast could not start: ${messageOf(error)}. It needs a browser with WebAssembly SIMD.`);
});

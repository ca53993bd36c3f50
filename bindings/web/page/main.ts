// Loads the module and joins the parts of the page.

import { findAdapter } from "./adapter.ts";
import { connectControls } from "./controls.ts";
import { Display } from "./display.ts";
import { connectEarlier } from "./earlier.ts";
import { Editor } from "./editor.ts";
import { listenToKeys } from "./keys.ts";
import { connectLab } from "./lab.ts";
import { listenInLab } from "./lab-pointers.ts";
import { showFailure, showProgress } from "./loading.ts";
import { connectMeasuring } from "./measure.ts";
import { loadModule } from "./module.ts";
import { listenToPointers } from "./pointers.ts";
import { Session } from "./session.ts";
import { Tabs } from "./tabs.ts";
import { listenToThumbs } from "./thumbs.ts";
import { connectTransfers } from "./transfers.ts";
import { Workshop } from "./workshop.ts";

async function start(): Promise<void> {
  const [module, adapter] = await Promise.all([loadModule(), findAdapter()]);
  showProgress("Opening the level…");
  const display = new Display(adapter);
  const workshop = new Workshop(display);
  const onPainted = (): void => workshop.notePainting();
  const tabs = new Tabs((view) => {
    document.exitPointerLock?.();
    display.stage.letGo();
    onPainted();
    workshop.settle();
    display.stage.showLab(view === "lab");
    display.redraw();
  });
  connectControls(display, workshop);
  connectLab(display, workshop);
  connectTransfers(workshop, new Editor(workshop), () => tabs.show("map"));
  connectMeasuring(module, adapter, workshop);
  await new Session(display, workshop, tabs).start();
  connectEarlier(workshop);
  listenToKeys(display, tabs, onPainted);
  listenToPointers(display, tabs);
  listenInLab(display, tabs, onPainted);
  listenToThumbs(display);
  for (const waiting of document.querySelectorAll("[inert]")) {
    waiting.removeAttribute("inert");
  }
  display.start();
}

start().catch(showFailure);

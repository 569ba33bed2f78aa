// Moves between the three views.

import { byId } from "./dom.js";
import { state, update } from "./store.js";

const tabs = document.querySelectorAll("nav button");

export function go(view) {
  update({ view });
  scrollTo(0, 0);
  byId(view).querySelector("h1").focus({ preventScroll: true });
}

export function drawNavigation() {
  for (const tab of tabs) {
    const { view } = tab.dataset;
    tab.disabled = view !== "compose" && !state.quiz;
    tab.ariaCurrent = view === state.view ? "page" : null;
    byId(view).hidden = view !== state.view;
  }
  byId("desk").hidden = state.view === "compose";
}

for (const tab of tabs) tab.onclick = () => go(tab.dataset.view);

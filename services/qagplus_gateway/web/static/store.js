// All that must outlive a reload. Each tab keeps its own copy, and a new tab starts from the latest one.

import { notify } from "./notice.js";

const KEY = "qagplus.1";
const STORAGES = ["sessionStorage", "localStorage"];
const listeners = [];

export const state = {
  view: "compose",
  text: "",
  count: 10,
  difficulty: "DIFFICULTY_MEDIUM",
  exam: "",
  seed: 0,
  quiz: null,
  practice: null,
  download: { format: "pdf", versions: "1", paper: "a4" },
  ...stored(),
};

function stored() {
  try {
    return JSON.parse(STORAGES.map((name) => window[name].getItem(KEY)).find(Boolean) ?? null);
  } catch {
    return null; // Storage is turned off, which `save` reports.
  }
}

export function save() {
  try {
    const text = JSON.stringify(state);
    for (const name of STORAGES) window[name].setItem(KEY, text);
  } catch {
    notify("This browser cannot keep your work through a reload. Download the quiz as QAG+ JSON to keep it.");
  }
}

/** Saves the state and redraws the page. */
export function update(changes = {}) {
  Object.assign(state, changes);
  save();
  for (const listener of listeners) listener();
}

export const onUpdate = (listener) => listeners.push(listener);

export function forget() {
  for (const name of STORAGES) window[name].removeItem(KEY);
  location.reload();
}

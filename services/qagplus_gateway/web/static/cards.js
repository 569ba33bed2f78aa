// One card an entry in review: shown, being edited, or dropped.

import { button, element, setText } from "./dom.js";
import { editor } from "./editor.js";
import { solved } from "./item.js";
import { attempt } from "./notice.js";
import { markEvidence } from "./passage.js";
import { update } from "./store.js";
import { job, replace } from "./writing.js";

const cards = new WeakMap();
const BODIES = { shown, editing, dropped };
let selected = null;

/** A card is built again only when its mode changes, so that arriving items disturb neither focus nor typing. */
export function cardFor(entry, number) {
  if (!cards.has(entry)) {
    cards.set(entry, element("li", { className: "card item", tabIndex: -1 }));
    cards.get(entry).addEventListener("focusin", () => select(entry));
  }
  const card = cards.get(entry);
  const mode = entry.dropped ? "dropped" : entry.before ? "editing" : "shown";
  if (card.dataset.mode !== mode) {
    card.dataset.mode = mode;
    card.replaceChildren(...BODIES[mode](entry));
  }
  if (mode !== "dropped") setText(card.querySelector(".number"), `Question ${number}`);
  if (mode === "shown") {
    const replacing = job?.replacing === entry;
    for (const action of card.querySelectorAll("button")) action.disabled = replacing;
    card.querySelector(".replace").disabled = Boolean(job);
    setText(card.querySelector(".replace"), replacing ? "Replacing…" : "Replace");
  }
  return card;
}

function select(entry) {
  cards.get(selected)?.classList.remove("selected");
  selected = entry;
  cards.get(entry)?.classList.add("selected");
  markEvidence(entry?.item.evidence);
}

/** Keeps the selection if it is one of `entries`, and otherwise selects the first. */
export const selectAmong = (entries) => select(entries.includes(selected) ? selected : entries[0]);

function change(entry, changes) {
  Object.assign(entry, changes);
  update();
  cards.get(entry).querySelector("textarea, button").focus();
}

async function replaceAndFollow(entry) {
  const card = cards.get(entry);
  card.focus();
  const added = await replace(entry);
  if (document.activeElement === card) cards.get(added)?.focus();
}

function shown(entry) {
  const actions = [
    button("Edit", () => change(entry, { before: structuredClone(entry.item) }), "quiet"),
    button("Replace", () => attempt(() => replaceAndFollow(entry)), "quiet replace"),
    button("Drop", () => change(entry, { dropped: "Dropped" }), "quiet"),
  ];
  return [
    element("div", { className: "row actions" }, element("h2", { className: "number grow" }), actions),
    ...solved(entry.item),
  ];
}

function editing(entry) {
  return [element("h2", { className: "number" }), editor(entry, () => change(entry, { before: null }))];
}

function dropped(entry) {
  const label = entry.dropped === "Replaced" ? "Bring back" : "Undo";
  const undo = button(label, () => change(entry, { dropped: null }), "quiet");
  const summary = element("p", { className: "grow" }, `${entry.dropped}: `, element("s", {}, entry.item.question));
  return [element("div", { className: "row" }, summary, undo)];
}

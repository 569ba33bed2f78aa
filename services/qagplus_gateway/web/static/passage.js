// The passage beside the items, with one item's evidence marked.

import { byId, element } from "./dom.js";
import { blanked } from "./hiding.js";

const pane = byId("passage");
let shown = {};
let paragraphs = [];
let marked = null;

/** Blanks the `hidden` pieces. With no passage, there is no pane. */
export function drawPassage(passage, hidden = []) {
  const pieces = JSON.stringify(hidden);
  if (passage === shown.passage && pieces === shown.pieces) return;
  byId("reading").hidden = !passage;
  marked = null;
  let start = 0;
  paragraphs = [];
  pane.replaceChildren();
  const all = blanked(passage, hidden);
  for (const line of passage.split("\n")) {
    // Offsets count code points, as spreading a string does and its `length` does not.
    const end = start + [...line].length;
    const points = all.slice(start, end);
    const text = points.join("");
    if (text.trim()) paragraphs.push({ text, points, start, end, node: pane.appendChild(element("p", {}, text)) });
    start = end + 1;
  }
  if (passage !== shown.passage) rewindPassage();
  shown = { passage, pieces };
}

export const rewindPassage = () => pane.scrollTo(0, 0);

const within = (span) => paragraphs.filter(({ start, end }) => span && start < span.end && span.start < end);

/** Marks a span and scrolls the pane to it. With none, nothing is marked. */
export function markEvidence(span) {
  if (span === marked) return;
  for (const { node, text } of within(marked)) node.textContent = text;
  marked = span;
  for (const { node, points, start } of within(span)) {
    const [from, to] = [Math.max(span.start - start, 0), span.end - start];
    const piece = (...range) => points.slice(...range).join("");
    node.replaceChildren(piece(0, from), element("mark", {}, piece(from, to)), piece(to));
  }
  revealMark();
}

function revealMark() {
  const mark = pane.querySelector("mark")?.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  if (!mark || (mark.top >= frame.top && mark.bottom <= Math.min(frame.bottom, innerHeight))) return;
  // scrollIntoView would move the window too.
  pane.scrollBy({ top: mark.top - frame.top - Math.max((frame.height - mark.height) / 2, 0) });
}

byId("reading").ontoggle = revealMark;

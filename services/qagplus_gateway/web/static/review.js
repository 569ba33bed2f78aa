// The second view: progress, any shortfall or substitution, and the list of cards.

import { cardFor, selectAmong } from "./cards.js";
import { byId, counted, setText } from "./dom.js";
import { attempt } from "./notice.js";
import { drawPassage } from "./passage.js";
import { keptItems } from "./quiz.js";
import { state } from "./store.js";
import { job, stop, writeRest } from "./writing.js";

export function drawReview() {
  const { quiz } = state;
  const kept = keptItems(quiz).length;
  setText(byId("review-title"), kept || !job ? counted(kept, "question") : "Writing your quiz");
  byId("download").disabled = !kept;
  drawPassage(quiz.passage);
  drawProgress();
  drawIncomplete(quiz);
  byId("substitution").hidden = !quiz.substitution;
  setText(byId("substitution"), quiz.substitution ?? "");
  drawCards(quiz.entries);
  selectAmong(quiz.entries);
}

function drawProgress() {
  byId("working").hidden = !job;
  if (!job) return;
  const done = job.replacing ? "Writing a replacement" : `${job.accepted} of ${job.count} have passed the checks`;
  setText(byId("working-text"), job.rejected ? `${done} · ${counted(job.rejected, "draft")} turned down` : done);
  // With no value, the bar moves to and fro.
  if (job.accepted) byId("progress").value = job.accepted / job.count;
  else byId("progress").removeAttribute("value");
}

function drawIncomplete({ shortfall, missing }) {
  const message = shortfall ?? (missing ? `Writing stopped with ${counted(missing, "question")} to go.` : "");
  byId("incomplete").hidden = Boolean(job) || !message;
  byId("resume").hidden = !missing;
  setText(byId("incomplete-text"), job ? "" : message);
}

function drawCards(entries) {
  const list = byId("items");
  let number = 0;
  const cards = entries.map((entry) => cardFor(entry, entry.dropped ? null : ++number));
  for (const card of [...list.children]) if (!cards.includes(card)) card.remove();
  cards.forEach((card, index) => {
    if (list.children[index] !== card) list.insertBefore(card, list.children[index] ?? null);
  });
}

for (const [id, action] of Object.entries({ stop, resume: writeRest })) {
  byId(id).onclick = () => {
    // The button is about to be hidden.
    byId("review-title").focus();
    attempt(action);
  };
}

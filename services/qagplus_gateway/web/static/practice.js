// The third view: one question at a time, then the score.

import { button, byId, element, letter } from "./dom.js";
import { optionList } from "./options.js";
import { markEvidence, rewindPassage } from "./passage.js";
import { keptItems } from "./quiz.js";
import { isRight, scoreCard } from "./score.js";
import { save, state, update } from "./store.js";
import { job } from "./writing.js";

const view = byId("practice");
const heading = (text) => element("h1", { className: "heading", tabIndex: -1 }, text);

/** `basis` tells when the quiz has changed under a round, whose answers then no longer hold. */
const newRound = (items, basis) => ({ basis, items, answers: [], at: 0 });

export function drawPractice() {
  const items = keptItems(state.quiz);
  if (job || !items.length) {
    markEvidence(null);
    view.replaceChildren(heading(job ? "Practice opens once the questions are written" : "The quiz has no questions"));
    return;
  }
  const basis = JSON.stringify(items);
  if (state.practice?.basis !== basis) {
    state.practice = newRound(structuredClone(items), basis);
    save();
  }
  const round = state.practice;
  const item = round.items[round.at];
  const chosen = round.answers[round.at];
  markEvidence(chosen === undefined ? null : item.evidence);
  if (!round.answers.length) rewindPassage();
  if (!item) {
    const again = (these) => advance({ practice: newRound(structuredClone(these), basis) });
    view.replaceChildren(heading("Your score"), scoreCard(round, again, () => again(items)));
    return;
  }
  const card = chosen === undefined ? question(round, item) : feedback(round, item, chosen);
  view.replaceChildren(heading(`Question ${round.at + 1} of ${round.items.length}`), card);
}

function advance(changes) {
  update(changes);
  (view.querySelector(".verdict") ?? view.querySelector("h1")).focus();
}

function question(round, item) {
  const choices = item.options.map((option, index) =>
    element(
      "label",
      { className: "option choice" },
      element("input", { type: "radio", name: "choice", value: index, required: true }),
      element("span", { className: "letter" }, letter(index)),
      element("span", { className: "grow" }, option.text),
    ),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    round.answers[round.at] = Number(new FormData(event.target).get("choice"));
    advance();
  };
  return element(
    "form",
    { className: "card", onsubmit },
    element("fieldset", {}, element("legend", { className: "stem" }, item.question), choices),
    element("button", { className: "primary" }, "Check"),
  );
}

function feedback(round, item, chosen) {
  const right = isRight(item, chosen);
  const verdict = right ? "Right." : `Not quite: the answer is ${letter(item.options.findIndex((o) => o.correct))}.`;
  const next = () => advance({ practice: { ...round, at: round.at + 1 } });
  return element(
    "div",
    { className: "card" },
    element("p", { className: "stem" }, item.question),
    optionList(item, chosen),
    element(
      "div",
      { className: "row" },
      element("p", { className: `verdict grow ${right ? "right" : "wrong"}`, tabIndex: -1 }, verdict),
      button(round.at + 1 < round.items.length ? "Next" : "See your score", next, "primary"),
    ),
  );
}

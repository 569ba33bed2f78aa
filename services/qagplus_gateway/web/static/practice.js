// The third view: one question at a time, then the score.

import { button, byId, counted, element, letter } from "./dom.js";
import { hiddenBy, withoutTellingReasons } from "./hiding.js";
import { excerpt, labels, solved } from "./item.js";
import { drawPassage, markEvidence, rewindPassage } from "./passage.js";
import { keptItems } from "./quiz.js";
import { isRight, scoreCard } from "./score.js";
import { save, state, update } from "./store.js";
import { isTyped, marks, withFields } from "./typed.js";
import { job } from "./writing.js";

const view = byId("practice");
const heading = (text) => element("h1", { className: "heading", tabIndex: -1 }, text);

/** `basis` tells when the quiz has changed under a round, whose answers then no longer hold. */
const newRound = (items, basis) => ({ basis, items, answers: [], at: 0 });

export function drawPractice() {
  const items = keptItems(state.quiz);
  if (job || !items.length) {
    drawPassage("");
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
  const given = round.answers[round.at];
  const { passage } = state.quiz;
  const hidden = hiddenBy(round.items.slice(round.answers.length));
  if (items.every((each) => each.excerpt)) drawPassage("");
  else drawPassage(passage, hidden);
  markEvidence(given === undefined ? null : item.evidence);
  if (!round.answers.length) rewindPassage();
  if (!item) {
    const again = (these) => advance({ practice: newRound(structuredClone(these), basis) });
    view.replaceChildren(heading("Your score"), scoreCard(round, again, () => again(items)));
    return;
  }
  const card =
    given === undefined ? question(round, item) : feedback(round, withoutTellingReasons(item, passage, hidden), given);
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
    const form = new FormData(event.target);
    round.answers[round.at] = isTyped(item) ? form.getAll("gap") : Number(form.get("choice"));
    advance();
  };
  return element(
    "form",
    { className: "card", onsubmit },
    labels(item),
    isTyped(item) ? withFields(item) : excerpt(item),
    element("fieldset", {}, element("legend", { className: "stem" }, item.question), choices),
    element("button", { className: "primary" }, "Check"),
  );
}

function correction(item, given) {
  if (isTyped(item)) return `${marks(item, given).filter(Boolean).length} of ${counted(given.length, "word")} right.`;
  return `the answer is ${letter(item.options.findIndex((option) => option.correct))}.`;
}

function feedback(round, item, given) {
  const right = isRight(item, given);
  const verdict = right ? "Right." : `Not quite: ${correction(item, given)}`;
  const next = () => advance({ practice: { ...round, at: round.at + 1 } });
  return element(
    "div",
    { className: "card" },
    solved(item, given),
    element(
      "div",
      { className: "row" },
      element("p", { className: `verdict grow ${right ? "right" : "wrong"}`, tabIndex: -1 }, verdict),
      button(round.at + 1 < round.items.length ? "Next" : "See your score", next, "primary"),
    ),
  );
}

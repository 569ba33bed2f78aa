// Asks the server for items: a new quiz, the rest of one, or a replacement. One request runs at a time.

import * as api from "./api.js";
import { insert, itemsToAvoid, newQuiz, noteSubstitution } from "./quiz.js";
import { state, update } from "./store.js";

/** The running request, or null. */
export let job = null;

export const stop = () => job?.controller.abort();

async function run(request, onEvent, replacing = null) {
  const controller = new AbortController();
  job = { controller, replacing, count: request.count, accepted: 0, rejected: 0 };
  const seed = state.seed;
  update({ seed: seed + 1 });
  try {
    for await (const event of api.quizEvents({ ...request, seed }, controller.signal)) {
      Object.assign(job, event.progress);
      onEvent(event);
      update();
    }
  } finally {
    controller.abort();
    job = null;
    update();
  }
}

async function runBeside(quiz, request, onEvent, replacing) {
  const avoid = itemsToAvoid(quiz, (await api.info()).limits.avoided_items);
  if (job) return;
  const checked = (event) => {
    // Offsets into the cleaned text would mark the wrong words in a passage that was changed by hand.
    if (event.passage && event.passage !== quiz.passage) {
      throw new Error("This quiz’s passage was changed outside QAG+, so no question can be added to it.");
    }
    onEvent(event);
  };
  await run({ ...request, passage: quiz.passage, exam: quiz.exam, avoid }, checked, replacing);
}

function collect(quiz, event) {
  if (event.item) {
    insert(quiz, event.item);
    quiz.missing -= 1;
  }
  noteSubstitution(quiz, event.substitution);
  quiz.shortfall = event.shortfall;
}

/** The quiz under review stays until the server has accepted the new passage. */
export function writeQuiz(onAccepted) {
  const { text, count, difficulty, exam } = state;
  return run({ passage: text, count, difficulty, exam }, (event) => {
    if (!event.passage) return collect(state.quiz, event);
    state.quiz = newQuiz(event.passage, { missing: count, difficulty, exam });
    onAccepted();
  });
}

export function writeRest() {
  const { quiz } = state;
  return runBeside(quiz, { count: quiz.missing, difficulty: quiz.difficulty }, (event) => collect(quiz, event));
}

/** Drops `entry` once a new item has come, and returns the new entry. */
export async function replace(entry) {
  const { quiz } = state;
  let added;
  const onEvent = ({ item, shortfall, substitution }) => {
    if (shortfall) throw new Error("No new question passed the checks, so this one stays. Another try may find one.");
    noteSubstitution(quiz, substitution);
    if (!item) return;
    entry.dropped = "Replaced";
    added = insert(quiz, item);
  };
  const { type, difficulty } = entry.item;
  // A saved quiz may have items of a type that its owner made up.
  const types = (await api.info()).types.filter((known) => known === type);
  await runBeside(quiz, { count: 1, difficulty, types }, onEvent, entry);
  return added;
}

// A quiz under review. Each entry has an `item`; `dropped` once it is set aside; and `before`, the item as it was,
// while it is being edited. `missing` counts the items that were asked for and have not come.
// `exam` and `difficulty` are those that it was asked for with, which a saved quiz does not record.

export const newQuiz = (passage, fields) => ({ passage, entries: [], missing: 0, ...fields });

export const fromSaved = ({ passage, items, shortfall, substitution }) =>
  newQuiz(passage, { shortfall, substitution, entries: items.map((item) => ({ item })) });

export const keptItems = (quiz) => quiz.entries.filter((entry) => !entry.dropped).map((entry) => entry.item);

export function toSaved(quiz) {
  const { passage, shortfall, substitution } = quiz;
  return { passage, items: keptItems(quiz), shortfall, substitution };
}

/** What an earlier request said still holds for the items that it wrote. */
export function noteSubstitution(quiz, message) {
  if (!message || quiz.substitution?.includes(message)) return;
  quiz.substitution = quiz.substitution ? `${quiz.substitution} ${message}` : message;
}

/** The kept items first, so that a limit cuts only dropped ones. */
export const itemsToAvoid = (quiz, limit) =>
  [...keptItems(quiz), ...quiz.entries.filter((entry) => entry.dropped).map((entry) => entry.item)].slice(0, limit);

/** Adds an item in passage order, and returns its entry. */
export function insert(quiz, item) {
  const entry = { item };
  const after = quiz.entries.findLastIndex((other) => (other.item.evidence?.start ?? 0) <= item.evidence.start);
  quiz.entries.splice(after + 1, 0, entry);
  return entry;
}

/** Changes an option's text or whether it is the key. The reason for the `original` goes, and returns with it. */
export function reviseOption(option, original, changes) {
  const { text, correct } = option;
  Object.assign(option, changes);
  if (option.text === text && option.correct === correct) return;
  // A reason typed during this edit outlives the fixing of a typo, but not a change of key.
  if (option.correct !== correct || option.explanation === original.explanation) option.explanation = "";
  if (option.text === original.text && option.correct === original.correct) option.explanation ||= original.explanation;
}

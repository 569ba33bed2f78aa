// Keeps from a student what unanswered items hide. It follows `blanked` and `without_telling_reasons` of the export
// formats, but runs here because each answer uncovers more.

const BLANK = "______";
const QUOTE = 20;

/** An item that the first release stored has no `hidden`. */
export const hiddenBy = (items) => items.flatMap(({ type, hidden = [] }) => hidden.map((span) => ({ ...span, type })));

/** What is shown in the place of each code point. Spreading a string counts them, and its `length` does not. */
export function blanked(passage, pieces) {
  const points = [...passage];
  const shown = [...points];
  for (const piece of pieces) {
    const [start, end] = piece.type === "insertion" ? withItsSpace(points, piece) : [piece.start, piece.end];
    for (let place = start; place < end; place++) shown[place] = blank(piece.type, points[place], place === start);
  }
  return shown;
}

function withItsSpace(points, { start, end }) {
  if (points[start] === " " || points[end - 1] === " ") return [start, end];
  if (points[end] === " ") return [start, end + 1];
  return [points[start - 1] === " " ? start - 1 : start, end];
}

function blank(type, character, first) {
  if (type === "complete_words") return character.replace(/\S/u, "_");
  return first && type !== "insertion" ? BLANK : "";
}

const quotesIn = (points) => points.slice(QUOTE - 1).map((_, start) => points.slice(start, start + QUOTE).join(""));

/** A copy of `item`, less any reason that quotes one of the pieces. */
export function withoutTellingReasons(item, passage, pieces) {
  const points = [...passage];
  const middles = pieces.map(({ start, end }) => Math.floor((start + end) / 2));
  const telling = new Set(middles.flatMap((at) => quotesIn(points.slice(Math.max(at + 1 - QUOTE, 0), at + QUOTE))));
  const tells = ({ explanation }) => quotesIn([...explanation]).some((quote) => telling.has(quote));
  return { ...item, options: item.options.map((option) => (tells(option) ? { ...option, explanation: "" } : option)) };
}

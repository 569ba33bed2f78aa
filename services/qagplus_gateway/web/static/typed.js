// An excerpt whose missing letters are typed: with fields to fill, or with the key.

import { element } from "./dom.js";

/** An item that the first release stored has no `typed_answers`. */
export const isTyped = (item) => item.typed_answers?.length > 0;

const plain = (letters) => letters.trim().toLowerCase().replaceAll("’", "'");

/** Whether each gap is right. */
export const marks = (item, typed) => item.typed_answers.map((answer, index) => plain(answer) === plain(typed[index]));

/** `fill` makes what stands in a gap, from its answer, its index and the letters before it. */
function gapped(item, fill) {
  const parts = item.excerpt.split(/(?<!\p{L})(\p{L}*)_+/u).map((text, place) => {
    if (place % 2 === 0) return text;
    const index = (place - 1) / 2;
    return element("span", { className: "word" }, text, fill(item.typed_answers[index], index, text));
  });
  return element("p", { className: "excerpt typed" }, parts);
}

export function withFields(item) {
  const text = gapped(item, (answer, index, given) => {
    const letters = [...answer].length;
    const field = element("input", {
      name: "gap",
      ariaLabel: `Gap ${index + 1}: ${letters} more after “${given}”`,
      placeholder: "_".repeat(letters),
      maxLength: answer.length,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: false,
    });
    field.style.setProperty("--letters", letters);
    return field;
  });
  // Enter would otherwise hand in the item with the later gaps empty.
  text.onkeydown = (event) => {
    const next = event.target.closest(".word").nextElementSibling?.querySelector("input");
    if (event.key !== "Enter" || !next) return;
    event.preventDefault();
    next.focus();
  };
  return text;
}

/** `typed` is what a student put in each gap, if one did. */
export function withKey(item, typed) {
  const right = typed && marks(item, typed);
  return gapped(item, (answer, index) => {
    if (!typed || right[index]) return element("b", { className: "key right" }, answer);
    const given = element("s", { className: "wrong" }, typed[index].trim() || "–");
    return element("span", { className: "mistake" }, element("b", {}, answer), " (", given, ")");
  });
}

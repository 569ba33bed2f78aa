// The parts of an item that review and practice both show.

import { element } from "./dom.js";
import { optionList } from "./options.js";
import { isTyped, withKey } from "./typed.js";

export const typeName = (type) => type.replace(/[_-]/g, " ") || "other";

export const labels = (item) =>
  element(
    "p",
    { className: "labels" },
    element("span", { className: "type" }, typeName(item.type)),
    item.unchecked && element("span", { className: "unchecked caution" }, "Unchecked: the key may be wrong"),
  );

export const excerpt = (item) => item.excerpt && element("p", { className: "excerpt" }, item.excerpt);

/** The item with its key. `given` is a student's answer, if there is one. */
export function solved(item, given) {
  const stem = element("p", { className: "stem" }, item.question);
  return isTyped(item)
    ? [labels(item), withKey(item, given), stem]
    : [labels(item), excerpt(item), stem, optionList(item, given)].filter(Boolean);
}

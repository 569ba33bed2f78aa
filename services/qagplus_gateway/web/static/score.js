// The score of a practice round, in all and by type of question.

import { button, counted, element } from "./dom.js";
import { typeName } from "./item.js";
import { isTyped, marks } from "./typed.js";

/** `given` is the index of an option, or the letters typed into each gap. */
export const isRight = (item, given) =>
  isTyped(item) ? marks(item, given).every(Boolean) : item.options[given].correct;

export function scoreCard({ items, answers }, retry, restart) {
  const mistakes = items.filter((item, index) => !isRight(item, answers[index]));
  const rows = [...new Set(items.map((item) => item.type))].map((type) => {
    const [all, wrong] = [items, mistakes].map((each) => each.filter((item) => item.type === type).length);
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, typeName(type)),
      element("td", {}, element("progress", { max: all, value: all - wrong, ariaHidden: "true" })),
      element("td", {}, `${all - wrong} of ${all}`),
    );
  });
  return element(
    "div",
    { className: "card" },
    element("p", { className: "total" }, `${items.length - mistakes.length} of ${items.length} right`),
    element("table", {}, element("caption", {}, "By type of question"), element("tbody", {}, rows)),
    element(
      "div",
      { className: "row" },
      mistakes.length > 0 && button(`Retry ${counted(mistakes.length, "mistake")}`, () => retry(mistakes), "primary"),
      button("Start again", restart),
    ),
  );
}

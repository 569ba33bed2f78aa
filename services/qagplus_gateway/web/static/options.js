// An item's options with the key shown, for review and for a practice question once it is answered.

import { element, letter } from "./dom.js";

/** `chosen` is the index that a student picked, if one did. */
export function optionList(item, chosen) {
  const rows = item.options.map((option, index) => {
    const mistake = index === chosen && !option.correct;
    const explained = chosen === undefined || index === chosen || option.correct;
    return element(
      "li",
      { className: `option ${option.correct ? "key" : mistake ? "mistake" : ""}` },
      element("span", { className: "letter" }, letter(index)),
      element(
        "span",
        { className: "grow" },
        (option.correct || mistake) && element("span", { className: "tag" }, mistake ? "Your choice" : "Answer"),
        element("span", { className: "wording" }, option.text),
        explained && option.explanation && element("span", { className: "reason" }, option.explanation),
      ),
    );
  });
  return element("ol", { className: "options" }, rows);
}

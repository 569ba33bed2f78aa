// The form that edits one item. Each keystroke changes the item itself, so a reload or a download has it.

import { button, element, letter } from "./dom.js";
import { excerpt, labels } from "./item.js";
import { reviseOption } from "./quiz.js";
import { save } from "./store.js";

function field(ariaLabel, value, onChange, properties) {
  const node = element("textarea", { ariaLabel, value, rows: 2, maxLength: 1000, ...properties });
  node.oninput = () => onChange(node.value);
  return node;
}

export function editor(entry, close) {
  const { item, before } = entry;
  const reasons = item.options.map((option, index) =>
    field(`Reason for option ${letter(index)}`, option.explanation, (text) => (option.explanation = text), {
      className: "reason",
      placeholder: "Why it is right or wrong (optional)",
    }),
  );
  const revise = (index, changes) => {
    reviseOption(item.options[index], before.options[index], changes);
    reasons[index].value = item.options[index].explanation;
  };
  const rows = item.options.map((option, index) => {
    const key = element("input", {
      type: "radio",
      name: "key",
      checked: option.correct,
      ariaLabel: `Option ${letter(index)} is the answer`,
      oninput: () => item.options.forEach((_, other) => revise(other, { correct: other === index })),
    });
    const reword = (text) => revise(index, { text });
    const wording = field(`Option ${letter(index)}`, option.text, reword, { required: true });
    const fields = element("div", { className: "grow" }, wording, reasons[index]);
    return element("div", { className: "option" }, element("label", {}, key, letter(index)), fields);
  });
  const hint = "Select the right answer. Changing an option clears its old reason.";
  const finish = (event) => {
    event.preventDefault();
    close();
  };
  const cancel = () => {
    entry.item = before;
    close();
  };
  return element(
    "form",
    { className: "editor", oninput: save, onsubmit: finish },
    labels(item),
    excerpt(item),
    field("Question", item.question, (text) => (item.question = text), { required: true, className: "stem" }),
    rows,
    rows.length > 0 && element("p", { className: "hint" }, hint),
    element("div", { className: "row" }, element("button", { className: "primary" }, "Done"), button("Cancel", cancel)),
  );
}

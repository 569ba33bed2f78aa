// Builds elements. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

/** `properties` are the element's own, such as className or onclick. Empty children are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

/** Leaves unchanged text alone, so that a screen reader does not announce it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const letter = (index) => String.fromCharCode(65 + index);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

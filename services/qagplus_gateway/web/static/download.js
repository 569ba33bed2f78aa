// The dialog that saves the quiz as a file.

import * as api from "./api.js";
import { byId, element } from "./dom.js";
import { attempt } from "./notice.js";
import { toSaved } from "./quiz.js";
import { save, state } from "./store.js";

const dialog = byId("download-dialog");
const result = byId("download-result");
let formats = [];
let saving = false;

const isPrintable = () => formats.find(({ name }) => name === state.download.format)?.printable;

function offer(setting, choices) {
  const select = byId(setting);
  select.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  select.value = state.download[setting];
  select.onchange = () => {
    state.download[setting] = select.value;
    save();
    reset();
  };
}

function reset() {
  byId("print-options").hidden = !isPrintable();
  result.replaceChildren();
}

async function open() {
  const info = await api.info();
  formats = info.formats;
  const counts = Array.from({ length: info.limits.versions }, (_, index) => index + 1);
  offer("format", formats.map(({ name, label }) => [name, label]));
  offer("versions", counts.map((count) => [count, count === 1 ? "One only" : `${count} versions`]));
  offer("paper", info.papers.map((paper) => [paper, paper[0].toUpperCase() + paper.slice(1)]));
  reset();
  dialog.showModal();
}

function handOver({ name, media_type: type, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function saveFile(event) {
  event.preventDefault();
  if (saving) return;
  saving = true;
  result.replaceChildren("Preparing the file…");
  try {
    const options = isPrintable() ? state.download : { format: state.download.format };
    const file = await api.exportQuiz(toSaved(state.quiz), options);
    handOver(file);
    result.replaceChildren(`Downloaded ${file.name}.`);
    const skipped = file.skipped.map((note) => element("li", {}, note));
    if (skipped.length) result.append(element("ul", { className: "caution" }, skipped));
  } catch (error) {
    result.replaceChildren(element("p", { className: "wrong" }, error.message));
  } finally {
    saving = false;
  }
  // The dialog may have been closed meanwhile, and what was left out must be seen.
  if (!dialog.open && result.childElementCount) dialog.showModal();
}

byId("download").onclick = () => attempt(open);
byId("download-form").onsubmit = saveFile;
byId("close-download").onclick = () => dialog.close();

// The first view: the passage, the quiz's settings, and opening a saved quiz.

import * as api from "./api.js";
import { byId, counted, element, setText } from "./dom.js";
import { go } from "./navigation.js";
import { attempt } from "./notice.js";
import { fromSaved } from "./quiz.js";
import { forget, state, update } from "./store.js";
import { job, writeQuiz } from "./writing.js";

const text = byId("text");
let reading = false;

export function drawCompose() {
  if (text.value !== state.text) text.value = state.text;
  const words = state.text.match(/\S+/g)?.length ?? 0;
  setText(byId("text-status"), reading ? "Reading the file…" : words ? counted(words, "word") : "");
  byId("upload").disabled = text.readOnly = reading;
  byId("write").disabled = byId("open").disabled = reading || Boolean(job);
  setText(byId("write"), job ? "Writing…" : "Write the quiz");
}

export async function applyServerInfo() {
  const { limits, suffixes, exams } = await api.info();
  byId("count").max = limits.items;
  byId("file").accept = suffixes.join(",");
  if (!exams.some(({ name }) => name === state.exam)) update({ exam: "" });
  const choices = exams.map(({ name, title }) => element("option", { value: name }, title));
  byId("exam").replaceChildren(...choices);
  byId("exam").value = state.exam;
}

const mayDiscardQuiz = () =>
  !state.quiz?.entries.length || confirm("This takes the place of the quiz under review, with your edits. Go on?");

async function readDocument(file) {
  reading = true;
  update();
  try {
    state.text = await api.read(file);
  } finally {
    reading = false;
    update();
  }
  byId("count").focus();
}

async function openQuiz(file) {
  const saved = await api.open(file);
  if (job) throw new Error("Stop the quiz that is being written before you open another.");
  if (!mayDiscardQuiz()) return;
  Object.assign(state, { quiz: fromSaved(saved), text: saved.passage });
  go("review");
}

async function cleanPasted() {
  const pasted = state.text;
  const cleaned = await api.clean(pasted);
  if (state.text === pasted) update({ text: cleaned });
}

const takeFile = (file) => attempt(() => (/\.json$/i.test(file.name) ? openQuiz(file) : readDocument(file)));

for (const [opener, input] of [["upload", "file"], ["open", "saved"]].map((ids) => ids.map(byId))) {
  opener.onclick = () => input.click();
  input.onchange = () => {
    if (input.files.length) takeFile(input.files[0]);
    input.value = "";
  };
}

// Left to the browser, a dropped file would take the page's place.
document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  if (state.view === "compose" && !reading) takeFile(file);
};

// Only a whole new text is cleaned: a paste in the middle of one keeps the caret and the undo history.
let replacesAll = false;
text.onbeforeinput = () => (replacesAll = text.selectionEnd - text.selectionStart === text.value.length);
text.oninput = (event) => {
  update({ text: text.value });
  if (event.inputType === "insertFromPaste" && replacesAll) attempt(cleanPasted);
};

byId("count").value = state.count;
byId("count").oninput = (event) => update({ count: Number(event.target.value) });
byId("difficulty").value = state.difficulty;
byId("difficulty").onchange = (event) => update({ difficulty: event.target.value });
byId("exam").onchange = (event) => update({ exam: event.target.value });

byId("compose").onsubmit = (event) => {
  event.preventDefault();
  if (mayDiscardQuiz()) attempt(() => writeQuiz(() => go("review")));
};
byId("forget").onclick = () => {
  if (confirm("Remove the passage, the quiz and your edits from this browser?")) forget();
};

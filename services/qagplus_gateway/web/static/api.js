// The server's HTTP calls. A failure is thrown with a message fit to show.

import { askForToken, authorization } from "./token.js";

function lostConnection(error) {
  throw error.name === "AbortError" ? error : new Error("The connection to the QAG+ server failed. Is it running?");
}

async function call(path, body, signal) {
  const request = { method: body === undefined ? "GET" : "POST", headers: authorization(), body, signal };
  const response = await fetch(`api/${path}`, request).catch(lostConnection);
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return call(path, body, signal);
  const answer = await response.json().catch(() => null);
  throw new Error(answer?.error?.message ?? `The server answered with status ${response.status}.`);
}

const callForJson = async (path, body) => (await call(path, body)).json().catch(lostConnection);

let knownInfo;
export const info = async () => (knownInfo ??= await callForJson("info"));

export const clean = async (passage) => (await callForJson("clean", JSON.stringify({ passage }))).passage;

export async function read(file) {
  const limit = (await info()).limits.file_bytes;
  if (file.size > limit) throw new Error(`The file is larger than the limit of ${limit / 2 ** 20} MB.`);
  // The rest of the name stays out of the address, which a proxy may log.
  const suffix = file.name.match(/\.\w+$/)?.[0] ?? "";
  return (await callForJson(`read?suffix=${suffix}`, file)).passage;
}

export const open = (file) => callForJson("open", file);

export const exportQuiz = (quiz, options) =>
  callForJson(`export?${new URLSearchParams(options)}`, JSON.stringify(quiz));

/** Yields a quiz's events as they come. */
export async function* quizEvents(request, signal) {
  const response = await call("quiz", JSON.stringify(request), signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const { done, value } = await reader.read().catch(lostConnection);
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw new Error(event.error.message);
      yield event;
    }
  }
}

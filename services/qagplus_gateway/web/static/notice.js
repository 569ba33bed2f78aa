// The message at the foot of the window that says what went wrong.

import { byId } from "./dom.js";

export function notify(message) {
  byId("notice").hidden = !message;
  byId("notice-text").textContent = message;
}

/** Runs something that the user asked for, and shows its failure. */
export async function attempt(action) {
  notify("");
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") notify(error.message);
  }
}

byId("dismiss").onclick = () => notify("");

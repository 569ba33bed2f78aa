// The server's bearer token, kept until the tab closes.

import { byId } from "./dom.js";

const KEY = "qagplus.token";
let token = "";
try {
  token = sessionStorage.getItem(KEY) ?? "";
} catch {
  // Storage is turned off.
}

export const authorization = () => (token ? { Authorization: `Bearer ${token}` } : {});

/** Resolves to whether the user gave one. */
export async function askForToken() {
  const dialog = byId("token-dialog");
  byId("token-hint").textContent = token ? "That token was not accepted." : "Ask the person who runs it.";
  byId("token").value = dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (!dialog.returnValue) return false;
  token = byId("token").value.trim();
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // It is asked for again after a reload.
  }
  return true;
}

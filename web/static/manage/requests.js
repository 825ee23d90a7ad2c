// Requests whose replies a script needs. A refusal is thrown, as one sentence.
import { tell } from "../commands.js";
import { message } from "../messages.js";

export async function get(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw new Error(refusal?.error ?? message("no-answer"));
}

export async function post(url, fields = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await get(url, { method: "POST", headers, body: JSON.stringify(fields) })).json();
}

export async function upload(url, file, megabytes) {
  if (file.size > megabytes * 1e6) throw new Error(message("too-large"));
  return (await get(url, { method: "POST", body: file })).json();
}

// One piece of work at a time. #progress says `doing`, and then the sentence that the work returns, if any.
export async function busy(doing, work) {
  if (document.body.ariaBusy) return;
  const progress = document.getElementById("progress");
  let said = progress.textContent;
  document.body.ariaBusy = "true";
  progress.textContent = doing;
  tell("");
  try {
    said = (await work()) ?? said;
  } catch (error) {
    tell(error.message);
  } finally {
    progress.textContent = said;
    document.body.ariaBusy = null;
  }
}

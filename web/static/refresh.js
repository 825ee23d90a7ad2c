// Keeps an element marked data-refresh="/url" up to date. It polls instead of holding a stream open,
// so any number of phones may watch; a reply that has not changed has no body.
import { morph } from "./morph.js";

const EVERY_MS = 400;
const TIMEOUT_MS = 5000;
const part = document.querySelector("[data-refresh]");
const lost = document.getElementById("lost");
let version = "";

async function refresh() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), TIMEOUT_MS);
  const options = { headers: { "If-None-Match": version }, signal: patience.signal };
  const reply = await fetch(part.dataset.refresh, options);
  if (reply.ok) {
    morph(part, await reply.text());
    version = reply.headers.get("ETag") ?? "";
  }
  return reply.ok || reply.status === 304;
}

async function keepUp() {
  const answered = document.hidden || (await refresh().catch(() => false));
  if (lost) lost.hidden = answered;
  setTimeout(keepUp, EVERY_MS);
}

keepUp();

// A secret is fetched while its control is held down, and is gone when it is let go.
import { morph } from "../morph.js";

const TAP_MS = 350;

let hold = null;

async function fetchInto(current) {
  const { hold: url, method } = current.button.dataset;
  const response = await fetch(url, { method }).catch(() => null);
  const html = response?.ok ? await response.text() : "";
  if (hold === current) morph(current.pane, html);
}

function press(button, by) {
  if (!button || hold) return;
  hold = { button, by, pane: button.nextElementSibling };
  if (!button.dataset.seconds) return fetchInto(hold);
  // A player gets one look, which a mere tap must not use up.
  hold.timer = setTimeout(() => {
    hold.timer = setTimeout(release, button.dataset.seconds * 1000);
    fetchInto(hold);
  }, TAP_MS);
}

function release() {
  if (!hold) return;
  clearTimeout(hold.timer);
  hold.pane.replaceChildren();
  hold = null;
}

export function refreshHeld() {
  if (hold && !hold.button.isConnected) release();
  if (hold?.button.dataset.method === "GET") fetchInto(hold);
}

const holdButton = (event) => event.target.closest?.("[data-hold]");

addEventListener("pointerdown", (event) => {
  if (!hold?.pane.contains(event.target)) return press(holdButton(event), event.pointerId);
  // A second finger makes no click of its own.
  if (!event.isPrimary) event.target.closest("button")?.click();
});
for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, (event) => event.pointerId === hold?.by && release());
}

addEventListener("keydown", (event) => {
  if (event.key !== " " || !(hold || holdButton(event))) return;
  event.preventDefault();
  if (!event.repeat) press(holdButton(event), "key");
});
addEventListener("keyup", (event) => event.key === " " && hold?.by === "key" && release());

addEventListener("contextmenu", (event) => holdButton(event) && event.preventDefault());
addEventListener("blur", release);
document.addEventListener("visibilitychange", release);

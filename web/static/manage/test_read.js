// The test read: of the tray, again and again, or of a photo on a box with no camera.
import { busy, get } from "./requests.js";
import { message } from "../messages.js";

const PAUSE_MS = 1200;

const [report, deck, photo] = ["test", "deck-to-test", "test-photo"].map((id) => document.getElementById(id));
const address = () => `${report.dataset.from}?${new URLSearchParams({ deck: deck.value })}`;

async function readTheTray(last) {
  const html = document.hidden ? last : await get(address()).then((reply) => reply.text(), () => "");
  // Unchanged words are left alone, or a screen reader would say them again.
  if (html !== last) report.innerHTML = html;
  setTimeout(readTheTray, PAUSE_MS, html);
}

async function readThePhoto() {
  const [file] = photo.files;
  report.replaceChildren();
  try {
    report.innerHTML = await (await get(address(), { method: "POST", body: file })).text();
  } finally {
    photo.value = "";
  }
}

if (photo) photo.addEventListener("change", () => busy(message("reading-photo"), readThePhoto));
else readTheTray();

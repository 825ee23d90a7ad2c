// Keeps the page in step with the box.
import { refreshHeld } from "./hold.js";
import { morph } from "../morph.js";

const SILENCE_MS = 6000; // three missed heartbeats
const screen = document.getElementById("screen");
const lost = document.getElementById("lost");

let stream, silence, waiting, onUpdate;
let fingerDown = false;

function draw() {
  if (!waiting || fingerDown) return;
  const update = waiting;
  const stage = screen.querySelector(".moment > section, .scene");
  waiting = null;
  morph(screen, update.html);
  if (!stage?.isConnected) scrollTo(0, 0);
  document.body.dataset.revision = update.revision;
  document.dispatchEvent(new Event("drawn"));
  refreshHeld();
}

function heard() {
  lost.hidden = true;
  clearTimeout(silence);
  silence = setTimeout(reconnect, SILENCE_MS);
}

async function reconnect() {
  lost.hidden = false;
  connect();
  // A stream cannot say why it failed, and a tablet may have been unpaired.
  const page = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
  if (page?.status === 401) location.reload();
}

function connect() {
  stream?.close();
  clearTimeout(silence);
  // A browser allows six connections to a host, so a hidden page gives up its own.
  if (document.hidden) return;
  silence = setTimeout(reconnect, SILENCE_MS);
  stream = new EventSource(document.body.dataset.live);
  let first = true;
  stream.addEventListener("beat", heard);
  stream.onmessage = ({ data }) => {
    heard();
    waiting = JSON.parse(data);
    if (waiting.language !== document.documentElement.dataset.language) return location.reload();
    onUpdate(waiting, first);
    first = false;
    draw();
  };
  stream.onerror = () => {
    stream.close();
    clearTimeout(silence);
    // A stream that had been working was most likely closed by the server's time limit, so reconnect at once.
    silence = setTimeout(first ? reconnect : connect, first ? 1000 : 0);
  };
}

// Nothing moves under a finger: an update waits until the tap has landed.
document.addEventListener("pointerdown", ({ target }) => (fingerDown = !target.closest("[data-hold]")));
for (const end of ["pointerup", "pointercancel", "contextmenu", "blur", "change"]) {
  addEventListener(end, () =>
    setTimeout(() => {
      fingerDown = false;
      draw();
    }),
  );
}

// `listener` gets each update as it comes, and whether it is the first of its connection.
export function follow(listener) {
  onUpdate = listener;
  document.addEventListener("visibilitychange", connect);
  connect();
}

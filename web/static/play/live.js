// Keeps the page in step with the box.
import { setClocks } from "./clocks.js";
import { refreshHeld } from "./hold.js";
import { morph } from "../morph.js";
import { showSignals } from "./signals.js";
import "./awake.js";
import "./finder.js";
import "./fit.js";
import "./photo.js";
import "./preview.js";
import "./seat_colours.js";

const SILENCE_MS = 6000; // three missed heartbeats
const screen = document.getElementById("screen");
const lost = document.getElementById("lost");

let stream, silence, waiting;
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
    setClocks(waiting);
    showSignals(waiting, first);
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

document.addEventListener("visibilitychange", connect);
if (location.hash) history.replaceState(null, "", location.pathname);
connect();

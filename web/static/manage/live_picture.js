// The live picture, #live. When the box withholds it, the picture goes and #blind says why.
import { get } from "./requests.js";

const PAUSE_MS = 150;
const RETRY_MS = 1000;

const picture = document.getElementById("live");
const blind = document.getElementById("blind");

function show(source, reason) {
  const last = picture.src;
  picture.src = source;
  URL.revokeObjectURL(last);
  if (blind.textContent !== reason) blind.textContent = reason;
}

async function watch() {
  try {
    // The camera rests while nobody is looking.
    if (!document.hidden && picture.offsetParent) {
      show(URL.createObjectURL(await (await get(picture.dataset.from)).blob()), "");
    }
    setTimeout(watch, PAUSE_MS);
  } catch (error) {
    show("/static/tray.svg", `⚠ ${error.message}`);
    setTimeout(watch, RETRY_MS);
  }
}

if (picture) watch();

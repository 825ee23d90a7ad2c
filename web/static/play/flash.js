// The whole screen flashes with each cue: in a noisy hall, for a deaf player, or when the host asks.

const FLASH_MS = 700; // and the next waits for it, which keeps well under three a second
const STILL_MS = 2000;
const flash = document.getElementById("flash");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

let dimming;

// Every cue looks alike but for its caption, so the flash does not give away an unveiling's result.
export function flashFor(caption) {
  if (dimming && !caption) return;
  flash.firstElementChild.textContent = caption;
  if (dimming) return;
  flash.classList.add("lit");
  dimming = setTimeout(dim, stillness.matches ? STILL_MS : FLASH_MS);
}

function dim() {
  flash.classList.remove("lit");
  flash.firstElementChild.textContent = "";
  dimming = null;
}

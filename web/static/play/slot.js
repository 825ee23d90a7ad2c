// A convention slot: its seats' colours, and a flash with each cue, since nobody hears the buzzer.
import { inASlot } from "./clocks.js";

const FLASH_MS = 700; // and the next waits for it, which keeps well under three a second
const STILL_MS = 2000;
const SYMBOLS = document.body.dataset.seatSymbols;
const flash = document.getElementById("flash");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

let dimming;

// Every cue looks alike but for its caption, so the flash does not give away an unveiling's result.
export function flashFor(caption) {
  if (!inASlot() || (dimming && !caption)) return;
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

// A seat's symbol takes its colour wherever its name is written. Highlights leave the page itself alone.
function paintSeats() {
  if (!CSS.highlights) return;
  const seats = [...SYMBOLS].map(() => new Highlight());
  const texts = document.createTreeWalker(document.getElementById("screen"), NodeFilter.SHOW_TEXT);
  while (inASlot() && texts.nextNode()) {
    const text = texts.currentNode;
    if (text.parentElement.closest(".seat-tokens, .primary, .curses")) continue;
    for (const { 0: symbol, index } of text.data.matchAll(`(?<=\\S )[${SYMBOLS}]`)) {
      const range = { startContainer: text, startOffset: index, endContainer: text, endOffset: index + 1 };
      seats[SYMBOLS.indexOf(symbol)].add(new StaticRange(range));
    }
  }
  seats.forEach((highlight, seat) => CSS.highlights.set(`seat-${seat}`, highlight));
}

document.addEventListener("drawn", paintSeats);

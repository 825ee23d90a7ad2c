// A convention slot: its clock, its seats' colours, and a flash with each cue, since nobody hears the buzzer.

const FLASH_MS = 700; // and the next waits for it, which keeps well under three a second
const STILL_MS = 2000;
const SYMBOLS = document.body.dataset.seatSymbols;
const flash = document.getElementById("flash");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

let clock, dimming;

export function followSlot(update) {
  clock = update.slot_clock && { ...update.slot_clock, heard: performance.now() };
}

// Every cue looks alike but for its caption, so the flash cannot tell an unveiling's end.
export function flashFor(caption) {
  if (!clock || (dimming && !caption)) return;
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

function showTime() {
  const face = document.getElementById("slot-time");
  if (!face || !clock) return;
  const seconds = Math.ceil(Math.max(0, clock.left - (clock.running ? (performance.now() - clock.heard) / 1000 : 0)));
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (face.textContent !== text) face.textContent = text;
}

// A seat's symbol takes its colour wherever its name is written. Highlights leave the page itself alone.
function paintSeats() {
  if (!CSS.highlights) return;
  const seats = [...SYMBOLS].map(() => new Highlight());
  const texts = document.createTreeWalker(document.getElementById("screen"), NodeFilter.SHOW_TEXT);
  while (clock && texts.nextNode()) {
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
document.addEventListener("drawn", showTime);
setInterval(showTime, 200);

// In a slot, a seat's symbol takes its colour wherever its name is written.
import { inASlot } from "./clocks.js";

const SYMBOLS = document.body.dataset.seatSymbols;

// Highlights leave the page itself alone.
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

// Runs the game's clock and the slot's between updates. An element marked data-clock="NAME" shows one.

let clocks = {};
let heardAt = 0;

export function setClocks({ clock, slot_clock, stopwatch }) {
  clocks = { game: clock, slot: slot_clock, stopwatch };
  heardAt = performance.now();
}

export const inASlot = () => Boolean(clocks.slot);

function secondsOn(clock) {
  const left = Math.max(0, clock.left - (clock.running ? (performance.now() - heardAt) / 1000 : 0));
  return clock.counts_up_to ? Math.max(0, Math.floor(clock.counts_up_to - left)) : Math.ceil(left);
}

function show() {
  for (const face of document.querySelectorAll("[data-clock]")) {
    const clock = clocks[face.dataset.clock];
    if (!clock) continue;
    const seconds = secondsOn(clock);
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (face.textContent !== text) face.textContent = text;
  }
}

document.addEventListener("drawn", show);
setInterval(show, 100);

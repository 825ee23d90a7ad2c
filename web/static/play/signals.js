// The beacon and the cues, on screen.
import { flashFor } from "./flash.js";
import { followSound, playEffect } from "./sound.js";
import { message } from "../messages.js";

const CAPTIONS = {
  "card read": message("cue-card-read"),
  "time up": message("cue-time-up"),
  death: message("cue-death"),
  toll: message("cue-curse"),
  alarm: message("cue-alarm"),
};

let cueNumber;
let playing = Promise.resolve();

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function play({ name, sound, beats }, flashes) {
  const caption = document.querySelector("#beacon .cue");
  caption.textContent = CAPTIONS[name] ?? "";
  if (flashes) flashFor(caption.textContent);
  playEffect(sound);
  for (const [seconds, light] of beats) {
    document.body.dataset.cue = light ? "lit" : "dark";
    await sleep(seconds);
  }
  delete document.body.dataset.cue;
  caption.textContent = "";
}

// `catchingUp` is true for the first update of a connection, whose cues have been played already.
export function showSignals(update, catchingUp) {
  document.body.dataset.beacon = update.beacon;
  followSound(update.sound);
  if (!catchingUp && update.cue_number !== cueNumber) {
    for (const cue of update.cues) playing = playing.then(() => play(cue, update.flashes));
  }
  cueNumber = update.cue_number;
}

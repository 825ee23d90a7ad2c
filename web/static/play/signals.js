// The beacon and the buzzer, on screen.
import { audio, wakeAudio } from "./audio.js";
import { flashFor } from "./slot.js";
import { message } from "../messages.js";

const CAPTIONS = {
  "card read": message("cue-card-read"),
  "time up": message("cue-time-up"),
  toll: message("cue-curse"),
  alarm: message("cue-alarm"),
};
const soundKey = `sound on ${location.pathname}`;

let sound = (localStorage.getItem(soundKey) ?? document.body.dataset.sound) === "on";
let cueNumber;
let playing = Promise.resolve();

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

function buzz(tone, seconds) {
  const context = sound && audio();
  if (!context) return;
  const voice = new OscillatorNode(context, { type: "triangle", frequency: tone });
  voice.connect(new GainNode(context, { gain: 0.25 })).connect(context.destination);
  voice.start();
  voice.stop(context.currentTime + seconds);
}

async function play({ name, beats }) {
  const caption = document.querySelector("#beacon .cue");
  caption.textContent = CAPTIONS[name] ?? "";
  flashFor(caption.textContent);
  for (const [seconds, light, tone] of beats) {
    document.body.dataset.cue = light ? "lit" : "dark";
    if (tone) buzz(tone, seconds);
    await sleep(seconds);
  }
  delete document.body.dataset.cue;
  caption.textContent = "";
}

function showSound() {
  document.querySelector("[data-mute]").textContent = sound ? message("sound-on") : message("sound-off");
}

// `catchingUp` is true for the first update of a connection, whose cues have been played already.
export function showSignals(update, catchingUp) {
  document.body.dataset.beacon = update.beacon;
  if (!catchingUp && update.cue_number !== cueNumber) {
    for (const cue of update.cues) playing = playing.then(() => play(cue));
  }
  cueNumber = update.cue_number;
}

addEventListener("click", ({ target }) => {
  if (target.closest("[data-mute]")) {
    sound = !sound;
    localStorage.setItem(soundKey, sound ? "on" : "off");
    showSound();
  }
  if (sound) wakeAudio();
});

showSound();
if (sound && "ownScreen" in document.body.dataset) wakeAudio();

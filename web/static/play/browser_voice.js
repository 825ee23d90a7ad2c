// Reads the narrator's sentences in the browser's own voice, where the box has none.
import { tell } from "../commands.js";
import { message } from "../messages.js";

const CHARACTERS_A_SECOND = 16; // a little quicker than the box's pace

let dueToEnd = 0;
let hasComplained = false;

export const hush = () => window.speechSynthesis?.cancel();

function complain() {
  if (!hasComplained) tell(message("no-voice"));
  hasComplained = true;
}

export function readAloud(text, volume, onSpeaking) {
  if (!window.speechSynthesis) return complain();
  // A sentence that comes early has been skipped to. Otherwise a slow voice may finish its last words.
  if (performance.now() < dueToEnd || speechSynthesis.pending) hush();
  dueToEnd = performance.now() + (1000 * text.length) / CHARACTERS_A_SECOND;
  const { lang } = document.documentElement;
  const speech = Object.assign(new SpeechSynthesisUtterance(text), { lang, volume: Math.sqrt(volume) });
  // Only a voice on the device will do: there is no internet at the table.
  const voice = speechSynthesis.getVoices().find((one) => one.localService && one.lang.startsWith(lang.split("-")[0]));
  if (voice) speech.voice = voice;
  speech.onstart = () => onSpeaking(true);
  speech.onend = () => onSpeaking(false);
  speech.onerror = ({ error }) => /synthesis|unavailable/.test(error) && complain();
  speechSynthesis.speak(speech);
}

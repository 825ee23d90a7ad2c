// Reads a story aloud in the browser's own voice, so that the host can play too.
import { tell } from "../commands.js";
import { message } from "../messages.js";

addEventListener("click", ({ target }) => {
  const story = target.closest("[data-read-aloud]")?.closest(".story");
  if (!story) return;
  if (!window.speechSynthesis) return tell(message("no-speech"));
  if (speechSynthesis.speaking) return speechSynthesis.cancel();
  const { lang } = document.documentElement;
  const [language] = lang.split("-");
  // Only a voice on the device will do: there is no internet at the table.
  const voice = speechSynthesis.getVoices().find((one) => one.localService && one.lang.startsWith(language));
  // A paragraph at a time, since some browsers fall silent in a long one.
  for (const paragraph of story.querySelectorAll(":scope > :not(button)")) {
    const speech = Object.assign(new SpeechSynthesisUtterance(paragraph.textContent), { lang, rate: 0.92 });
    if (voice) speech.voice = voice;
    speech.onerror = ({ error }) => /synthesis|unavailable/.test(error) && tell(message("no-voice"));
    speechSynthesis.speak(speech);
  }
});

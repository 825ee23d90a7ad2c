// A player's phone.
import { follow } from "./stream.js";
import "./night.js";
import "./photo.js";
import { send, tell } from "../commands.js";
import { message } from "../messages.js";

// Only a voice on the phone itself will do: any other would send the secret away.
function say(text) {
  const { lang } = document.documentElement;
  const voice = window.speechSynthesis?.getVoices().find((one) => one.localService && one.lang.startsWith(lang.split("-")[0]));
  if (!voice) return tell(message("no-voice"));
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang }));
  return true;
}

// Each telling needs its own test, since an earbud may have come out.
addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-earbud]")) return;
  const secret = document.getElementById("say-secret");
  secret.hidden = target === secret || !say(message("earbud-test"));
  if (target !== secret) return;
  const reply = await fetch(secret.dataset.earbud).catch(() => null);
  if (reply?.ok) say(new DOMParser().parseFromString(await reply.text(), "text/html").body.textContent.trim());
});

window.speechSynthesis?.getVoices(); // some browsers only start to list them now

const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (token) {
  history.replaceState(null, "", location.pathname);
  send({ token }, document.body.dataset.enter);
}
follow(() => {});

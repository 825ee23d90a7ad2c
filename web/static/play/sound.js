// Plays the narrator, the beds and the effects, if this page is the place that the host has picked.
// companion/sound/mixer.py does the same for the Pi's speaker.
import { audio, wakeAudio } from "./audio.js";
import { hush, readAloud } from "./browser_voice.js";

const DUCKED = 0.35;
const FADE_SECONDS = 0.4;
const { output } = document.body.dataset;
const wide = matchMedia("(min-width: 901px)"); // of those who watch, phones stay silent

const recordings = new Map();
const loops = new Map();
let latest, mix, voice, said;

const isOurs = () => latest?.output === output && (output !== "display" || wide.matches);

function fetched(url) {
  return fetch(url)
    .then((reply) => reply.arrayBuffer())
    .then((bytes) => mix.context.decodeAudioData(bytes))
    .catch(() => void recordings.delete(url));
}

function recording(url) {
  if (!recordings.has(url)) recordings.set(url, fetched(url));
  return recordings.get(url);
}

function start(buffer, into, options = {}) {
  const source = new AudioBufferSourceNode(mix.context, { buffer, ...options });
  source.connect(into);
  source.start();
  return source;
}

const fade = ({ gain }, level) => gain.setTargetAtTime(level, mix.context.currentTime, FADE_SECONDS / 3);
const duck = (speaking) => mix && fade(mix.beds, speaking ? DUCKED : 1);

function followLoops(wanted) {
  for (const [url, loop] of loops) {
    if (wanted.includes(url)) continue;
    loops.delete(url);
    recordings.delete(url);
    fade(loop.level, 0);
    loop.source?.stop(mix.context.currentTime + 2 * FADE_SECONDS);
  }
  for (const url of wanted.filter((one) => !loops.has(one))) {
    const loop = { level: new GainNode(mix.context, { gain: 0 }) };
    loop.level.connect(mix.beds);
    loops.set(url, loop);
    recording(url).then((buffer) => {
      if (loops.get(url) !== loop) return;
      if (!buffer) return loops.delete(url);
      loop.source = start(buffer, loop.level, { loop: true });
      fade(loop.level, 1);
    });
  }
}

async function followSpeech(speech) {
  if (speech?.number === said) return;
  said = speech?.number;
  voice?.stop();
  voice = null;
  if (speech && !speech.url) return readAloud(speech.text, latest.volume, duck);
  hush();
  duck(Boolean(speech));
  const buffer = speech && (await fetched(speech.url));
  if (buffer && said === speech.number) voice = start(buffer, mix.all);
}

function newMix(context) {
  const [all, beds] = [new GainNode(context), new GainNode(context)];
  beds.connect(all).connect(context.destination);
  return { context, all, beds };
}

export function followSound(sound = latest) {
  latest = sound;
  const context = audio();
  const wantsSound = isOurs() && Boolean(sound.speech || sound.loops.length);
  document.getElementById("silent").hidden = !wantsSound || Boolean(context) || output !== "display";
  if (!context || !sound) return;
  mix ??= newMix(context);
  mix.all.gain.value = sound.volume;
  // All of them beforehand, so that no request tells which one is about to be played.
  if (isOurs()) Object.values(sound.effect_urls).forEach(recording);
  followLoops(isOurs() ? sound.loops : []);
  // The box's speaker cannot play a browser's voice, so then the tablet reads.
  const reads = sound.speech && !sound.speech.url && ["speaker", "hdmi"].includes(sound.output);
  followSpeech((reads ? output === "tablet" : isOurs()) ? sound.speech : null);
}

export async function playEffect(name) {
  const url = mix && isOurs() && latest.effect_urls[name];
  const buffer = url && (await recording(url));
  if (buffer) start(buffer, mix.all);
}

const wake = () => wakeAudio().then(() => followSound());

// A page that has been hidden gets no updates, so it would play its last bed for ever.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && latest) followSound({ ...latest, output: null, speech: null });
});
addEventListener("click", () => (output !== "display" || wide.matches) && !audio() && wake());
if (output === "hdmi") wake();

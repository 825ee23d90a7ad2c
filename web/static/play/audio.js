// The page's one AudioContext.

let context;

export const audio = () => (context?.state === "running" ? context : null);

// Browsers stay silent until they have been tapped, so call it from a tap. The Pi's own screen needs none.
export function wakeAudio() {
  if (!context) {
    playThroughSilentMode();
    context = new AudioContext();
  }
  return context.resume();
}

// An iPad's Silent Mode mutes Web Audio, unless the page says that it is a player, or is playing a file.
function playThroughSilentMode() {
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  else if (/Apple/.test(navigator.vendor) && navigator.maxTouchPoints) {
    Object.assign(new Audio(new URL("silence.wav", import.meta.url)), { loop: true }).play().catch(() => {});
  }
}

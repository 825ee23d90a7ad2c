// Keeps the screen on, where the browser allows it: only on the box itself, or behind HTTPS.

function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {}); // refused on a low battery
}

document.addEventListener("visibilitychange", stayAwake);
stayAwake();

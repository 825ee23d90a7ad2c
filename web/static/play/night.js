// The ring that is tapped in the night. It makes no sound, and only its own note shows what was chosen.
const REFRESH_MS = 2000;

let asked = 0;

async function ask(ring, fields) {
  const number = ++asked;
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(ring.dataset.night, { method: "POST", headers, body: JSON.stringify(fields) }).catch(() => null);
  const html = reply?.ok ? await reply.text() : "⚠";
  if (number === asked) ring.querySelector(".note").innerHTML = html;
}

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-night] button");
  if (button) ask(button.closest("[data-night]"), JSON.parse(button.dataset.tap));
});

// Every living player's phone asks alike, so that a werewolf sees the pack's choice and the witch the victim.
// A tablet that shares the night with phones does so once it has been tapped.
setInterval(() => {
  const ring = document.querySelector('[data-refreshes="always"], [data-refreshes="tapped"]');
  if (ring && (ring.dataset.refreshes === "always" || ring.querySelector(".note").innerHTML)) ask(ring, {});
}, REFRESH_MS);

// Clockwise from the top, as the players sit. The style sheet uses these places only on a wide screen.
document.addEventListener("drawn", () => {
  document.querySelectorAll("#moderated-night .night-ring > button").forEach((seat, place, seats) => {
    const angle = (2 * Math.PI * place) / seats.length;
    seat.style.left = `${50 + 50 * Math.sin(angle)}%`;
    seat.style.top = `${50 - 50 * Math.cos(angle)}%`;
  });
});

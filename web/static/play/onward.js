// The .onward button sticks to the foot of the screen. While it covers unread text, a tap scrolls and sends nothing.
import { message } from "../messages.js";

const SLACK_PX = 12; // within its own margin it covers nothing
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function distanceToItsPlace(button) {
  const { top } = button.getBoundingClientRect();
  button.style.position = "static";
  const distance = button.getBoundingClientRect().top - top;
  button.style.position = "";
  return distance;
}

const isEarly = (button) => distanceToItsPlace(button) > SLACK_PX;

function label() {
  for (const button of document.querySelectorAll(".onward")) {
    button.dataset.moreLabel ??= message("more");
    button.toggleAttribute("data-more", isEarly(button));
  }
}

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest(".onward");
    // A key or a screen reader comes to the button through all that is above it.
    if (!button || !event.detail || event.defaultPrevented || !isEarly(button)) return;
    event.preventDefault();
    event.stopPropagation();
    const top = Math.min(distanceToItsPlace(button) + SLACK_PX, innerHeight * 0.6);
    scrollBy({ top, behavior: stillness.matches ? "instant" : "smooth" });
  },
  { capture: true },
);

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".onward:focus-visible")) scrollBy(0, distanceToItsPlace(target));
});

document.addEventListener("drawn", label);
addEventListener("scroll", label);
addEventListener("resize", label);
new ResizeObserver(label).observe(document.body);

// A wide screen does not scroll. The words shrink a little; then what is marked data-spare goes; then they shrink
// down to the least size that the style sheet allows.

const STEP = 0.05;
const COMFORTABLE = 0.75;
const SMALLEST = 0.5;
const root = document.documentElement;
const wide = matchMedia("(min-width: 901px)");

const overflows = (selector) =>
  [...document.querySelectorAll(selector)].some((part) => part.scrollHeight > part.clientHeight + 1);

// The results are kept on the root, which no update rewrites.
function shrink(smallest) {
  for (let size = 1; size > smallest - STEP / 2; size -= STEP) {
    root.style.setProperty("--fit", size.toFixed(2));
    if (!wide.matches || !overflows("[data-fit]")) return true;
  }
  return false;
}

function fit() {
  root.toggleAttribute("data-crowded", false);
  if (shrink(COMFORTABLE) && !(wide.matches && overflows(".moment > section"))) return;
  root.toggleAttribute("data-crowded", true);
  shrink(SMALLEST);
}

document.addEventListener("drawn", fit);
document.addEventListener("toggle", fit, { capture: true });
document.fonts.addEventListener("loadingdone", fit);
addEventListener("resize", fit);
fit();

// Nobody can scroll a television, so the display shrinks each column until all of it is in sight.

const SMALLEST = 0.4;
const STEP = 0.05;
const root = document.documentElement;
const television = matchMedia("(min-width: 1200px)");

const overflows = (column) => column.scrollHeight > column.clientHeight;

function shrink(column, property, smallest) {
  for (let zoom = 1; zoom > smallest - STEP / 2; zoom -= STEP) {
    root.style.setProperty(property, zoom.toFixed(2));
    if (!overflows(column)) return true;
  }
  return false;
}

// The results are kept on the root, which no update rewrites.
function fit() {
  const [stage, ledger] = [".stage", ".ledger"].map((column) => document.querySelector(column));
  root.toggleAttribute("data-brief-ledger", false);
  if (!television.matches) return;
  if (ledger && !shrink(ledger, "--ledger-zoom", 0.8)) {
    root.toggleAttribute("data-brief-ledger", true);
    shrink(ledger, "--ledger-zoom", SMALLEST);
  }
  shrink(stage, "--stage-zoom", SMALLEST);
}

if (document.body.matches(".table")) {
  document.addEventListener("drawn", fit);
  document.addEventListener("change", fit);
  document.fonts.addEventListener("loadingdone", fit);
  addEventListener("resize", fit);
  fit();
}

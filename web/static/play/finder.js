// Narrows a long picker to the cards whose names hold the typed words. Ticked cards stay in view.

const plain = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();

function narrow(input) {
  const words = plain(input.value).split(/\s+/);
  return [...input.nextElementSibling.children].filter((card) => {
    const found = words.every((word) => plain(card.textContent).includes(word));
    const hidden = !found && !card.querySelector(":checked");
    if (card.hidden !== hidden) card.hidden = hidden;
    return found;
  });
}

const narrowAll = () => document.querySelectorAll("[data-find]").forEach(narrow);

document.addEventListener("input", ({ target }) => target.matches("[data-find]") && narrow(target));
// While one finger holds a secret open, a second gives no focus by itself.
document.addEventListener("pointerdown", ({ target, isPrimary }) => !isPrimary && target.closest("[data-find]")?.focus());
document.addEventListener("reset", () => setTimeout(narrowAll));
// An update from the box shows every card again.
new MutationObserver(narrowAll).observe(document.body, { subtree: true, attributeFilter: ["hidden"] });

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-find]")) return;
  // Left to itself, Enter would send the deck's first card.
  event.preventDefault();
  const found = narrow(event.target);
  if (found.length === 1) found[0].click();
  event.target.select();
});

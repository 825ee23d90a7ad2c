// Asks "Sure?" in the page's own dialog.

const dialog = document.getElementById("question");

let answer;

export function confirmed(question) {
  if (!question) return Promise.resolve(true);
  document.getElementById("question-words").textContent = question;
  dialog.showModal();
  return new Promise((resolve) => (answer = resolve));
}

dialog.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  dialog.close();
  answer(target.value === "yes");
});
export function withdrawQuestion() {
  dialog.close();
  answer(false);
}

dialog.addEventListener("cancel", () => answer(false));

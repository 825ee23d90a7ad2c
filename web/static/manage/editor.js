// Keeps an unsaved encounter in this browser, and offers it again.
const KEY = "unsaved encounter";
const editor = document.querySelector("form.editor");
const offer = document.getElementById("unsaved");

const keep = () => localStorage.setItem(KEY, JSON.stringify([...new FormData(editor)]));

if (editor) {
  editor.addEventListener("input", keep);
  // If it is refused, the page that comes back keeps it again.
  editor.addEventListener("submit", ({ submitter }) => ["save", "try"].includes(submitter?.value) && localStorage.removeItem(KEY));
  if ("unsaved" in editor.dataset) keep();
  history.replaceState(null, "", editor.dataset.address); // so that a reload sends no form again
}

if (localStorage.getItem(KEY) && !editor?.matches("[data-unsaved]")) {
  for (const [name, value] of JSON.parse(localStorage.getItem(KEY))) {
    offer.append(Object.assign(document.createElement("textarea"), { name, value, hidden: true }));
  }
  offer.hidden = false;
  offer.querySelector("[type=button]").addEventListener("click", () => {
    localStorage.removeItem(KEY);
    offer.hidden = true;
  });
}

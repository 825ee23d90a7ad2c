import { busy, upload } from "./requests.js";
import { message } from "../messages.js";

const form = document.getElementById("import");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { zip, called } = form.elements;
  const url = `/decks/import?${new URLSearchParams({ name: called.value.trim() })}`;
  busy(message("importing"), async () => location.assign((await upload(url, zip.files[0], form.dataset.megabytes)).go));
});

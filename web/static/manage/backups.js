import { busy, post, upload } from "./requests.js";
import { message } from "../messages.js";

const form = document.getElementById("restore");

function show({ html }) {
  document.getElementById("report").innerHTML = html;
  scrollTo(0, 0);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [file] = form.elements.zip.files;
  busy(message("restoring"), async () => show(await upload("/backups/restore", file, form.dataset.megabytes)));
});

document.getElementById("recover")?.addEventListener("click", () =>
  busy(message("restoring"), async () => {
    show(await post("/backups/recover"));
    document.getElementById("offer").remove();
  }),
);

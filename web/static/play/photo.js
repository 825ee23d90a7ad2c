// "Take a photo": sends the picture, to be read as if its cards lay in the tray.
import { send, tell } from "../commands.js";
import { message } from "../messages.js";

// The camera covers the page for a while, and the photo answers what was asked before that.
let askedAt;
document.addEventListener("click", ({ target }) => {
  if (target.dataset.photo) askedAt = document.body.dataset.revision;
});

document.addEventListener("change", async ({ target: input }) => {
  const file = input.dataset.photo && input.files[0];
  if (!file) return;
  const at = askedAt ?? document.body.dataset.revision;
  askedAt = undefined;
  tell(message("reading-photo"), { calm: true });
  const url = new URL(input.dataset.photo, location);
  url.searchParams.set("at", at);
  await send(file, url);
  input.value = "";
});

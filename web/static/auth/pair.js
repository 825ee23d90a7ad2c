// The address that the box prints carries the code after a #, so opening it pairs at once.
import { send } from "../commands.js";

const code = new URLSearchParams(location.hash.slice(1)).get("code");
if (code) {
  history.replaceState(null, "", "/pair");
  send({ code }, "/pair");
}

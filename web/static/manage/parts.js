// Trying a part on the Parts pages.
import { busy, post } from "./requests.js";
import { fieldsOf } from "../commands.js";
import "./live_picture.js";

const form = document.getElementById("part");
form.addEventListener("submit", (event) => event.preventDefault());

form.querySelector("[data-try]")?.addEventListener("click", ({ target: { dataset } }) =>
  busy(dataset.doing, async () => (await post(dataset.try, fieldsOf(form))).text),
);

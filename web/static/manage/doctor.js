import { busy, post } from "./requests.js";

for (const button of document.querySelectorAll("[data-try]")) {
  const { try: part, doing } = button.dataset;
  button.addEventListener("click", () => busy(doing, async () => (await post(`/api/doctor/${part}`)).text));
}

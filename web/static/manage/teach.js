// Teaching a deck: cut cards out of a picture, name them, and save them. Enter moves through every step.
import { busy, post, upload } from "./requests.js";
import { tell } from "../commands.js";
import { confirmed } from "../confirm.js";
import { message } from "../messages.js";
import "./live_picture.js";

const CAMERA_FILE_NAME = /^(img|dsc|pxl|image|photo|scan|screenshot|[\W\d_]+$)|\d{4}/i;

const byId = (id) => document.getElementById(id);
const [form, list, cutButton] = ["naming", "cuts", "cut"].map(byId);
const field = (row, name) => row.querySelector(`[name=${name}]`);
const turnOf = ({ dataset: { turns = 0 } }) => ({ turned: turns >= 2, quarter: turns % 2 === 1 });
let lastKept = { suit: "", number: "" };

// A card that is named after a game takes its role.
function roleTitled(select, name) {
  return [...select.options].find((option) => option.dataset.title === name.trim().toLowerCase())?.value ?? "";
}

function addRow({ id, flaw }, name = "") {
  const row = byId("cut-out").content.firstElementChild.cloneNode(true);
  Object.assign(row.dataset, { cut: id }, flaw && { flaw });
  row.querySelector("img").src = `/decks/cut/${id}.jpg`;
  row.querySelector(`.fault[data-flaw=${flaw}]`)?.removeAttribute("hidden");
  if (field(row, "name")) field(row, "name").value = name;
  list.append(row);
  return row;
}

// A swipe back leaves the page without asking, so what is typed is kept on the tablet until the cards are.
const draftKey = `teaching ${form.dataset.to}`;

function saveDraft() {
  const typedIn = (row) => [...row.querySelectorAll("[name]")].map((one) => [one.name, one.value, one.dataset.set]);
  const rows = [...list.children].map((row) => ({ ...row.dataset, typed: typedIn(row) }));
  if (rows.length) localStorage.setItem(draftKey, JSON.stringify(rows));
  else localStorage.removeItem(draftKey);
}

function restoreDraft() {
  for (const { cut, flaw, turns, typed } of JSON.parse(localStorage.getItem(draftKey) ?? "[]")) {
    const row = addRow({ id: cut, flaw });
    if (turns) row.dataset.turns = turns;
    for (const [name, value, set] of typed) {
      field(row, name).value = value;
      if (set) field(row, name).dataset.set = set;
    }
  }
  if (list.children.length) begin();
}

function showRows() {
  saveDraft();
  form.hidden = !list.children.length;
  byId("laying").hidden = !form.hidden;
  if (form.hidden) return cutButton?.focus();
  if (list.querySelector("[name=name]")) suggest();
}

function begin() {
  byId("found").textContent = message("found", { count: list.children.length });
  showRows();
  goTo(list.querySelector("[name=name], .primary"));
}

function goTo(control) {
  control?.focus();
  control?.select?.();
  control?.closest("li").scrollIntoView({ block: "nearest" });
}

// Fills in whatever the owner has not: the suit of the card before, the next number, and a name from both.
function suggest() {
  let before = lastKept;
  [...list.children].forEach((row, place) => {
    const [name, suit, number, role] = ["name", "suit", "number", "role"].map((one) => field(row, one));
    if (!role.dataset.set) role.value = roleTitled(role, name.value);
    suit.disabled = number.disabled = role.value === "back";
    if (role.value === "back") return (name.placeholder = message("card-back"));
    if (!suit.dataset.set) suit.value = before.suit;
    if (!number.dataset.set) number.value = before.number && (suit.value === before.suit ? Number(before.number) + 1 : 1);
    before = { suit: suit.value, number: number.value };
    const count = Number(form.dataset.nextNumber) + place;
    name.placeholder =
      suit.value && number.value ? message("suited-card", before) : message("numbered-card", { number: count });
  });
  return before;
}

function namingOf(row) {
  const [name, suit, number, role] = ["name", "suit", "number", "role"].map((one) => field(row, one));
  return {
    cut: row.dataset.cut,
    ...turnOf(row),
    name: name.value.trim() || name.placeholder,
    suit: suit.value,
    number: number.value ? Number(number.value) : null,
    role: role.value && role.value !== "back" ? role.value : null,
    back: role.value === "back",
  };
}

async function keep() {
  const last = suggest();
  const kept = await post(form.dataset.to, { cards: [...list.children].map(namingOf) });
  lastKept = last;
  form.dataset.nextNumber = kept.next_number;
  byId("doubts").insertAdjacentHTML("afterbegin", kept.warnings);
  discard();
  return message("kept", { count: kept.count });
}

async function replacePicture(row) {
  const { go } = await post(form.dataset.to, { cut: row.dataset.cut, ...turnOf(row) });
  discard();
  location.assign(go);
}

function discard() {
  list.replaceChildren();
  showRows();
  scrollTo(0, 0);
}

// A file that is refused does not stop the others.
async function cutPhotos(input) {
  const files = [...input.files];
  const refusals = [];
  input.value = "";
  if (files.length > form.dataset.most) throw new Error(message("too-many-photos"));
  for (const [place, file] of files.entries()) {
    byId("progress").textContent = message("cutting-photo", { place: place + 1, total: files.length });
    const stem = file.name.replace(/\.[^.]*$/, "");
    try {
      const { cuts } = await upload(input.dataset.to, file, form.dataset.megabytes);
      cuts.forEach((cut) => addRow(cut, input.multiple && !CAMERA_FILE_NAME.test(stem) ? stem : ""));
    } catch (error) {
      refusals.push(`${file.name}: ${error.message}`);
    }
  }
  begin();
  const others = refusals.splice(3);
  if (others.length) refusals.push(message("more-failed", { count: others.length }));
  tell(refusals.join(" "));
}

cutButton?.addEventListener("click", () =>
  busy(message("cutting"), async () => {
    (await post("/decks/cut/tray")).cuts.forEach((cut) => addRow(cut));
    begin();
  }),
);

for (const input of document.querySelectorAll("[type=file]")) {
  input.addEventListener("change", () => busy(message("cutting"), () => cutPhotos(input)));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const row = event.submitter?.closest("li");
  busy(message("learning"), () => (row ? replacePicture(row) : keep()));
});

form.addEventListener("input", ({ target }) => {
  target.dataset.set = "yes";
  if (list.querySelector("[name=name]")) suggest();
  saveDraft();
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  if (event.repeat) return;
  const row = event.target.closest("li");
  const next = event.target.name === "suit" ? field(row, "number") : row.nextElementSibling?.querySelector("input");
  if (next) goTo(next);
  else form.querySelector(":scope > .row > .primary").click();
});

list.addEventListener("click", ({ target }) => {
  const row = target.closest("li");
  if ("turn" in target.dataset) row.dataset.turns = (Number(row.dataset.turns ?? 0) + 1) % 4;
  saveDraft();
  if ("leaveOut" in target.dataset) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    row.remove();
    showRows();
    goTo(neighbour?.querySelector("input"));
  }
});

byId("discard").addEventListener("click", async () => {
  const typed = list.querySelector("[data-set]");
  if (!typed || (await confirmed(message("confirm-discard")))) discard();
});

restoreDraft();

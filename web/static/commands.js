// Turns taps and forms into commands.
//
//   <button data-command='{"do": "undo"}'>   sends that; inside a form it is merged with the form
//   <form data-do="ask">                     sends its fields, leaving out empty ones
//     name="cards[]"                         gathers a list
//     name='["vampires", "Ana", "d8"]'       is a path, whose last step may end in []
//     type="number", data-json               are parsed; a lone checkbox is true or false
//   data-post="/demo"                        sends there instead; a reply's `go` is opened, its `note` shown
//   data-confirm="Sure?"                     asks first
//   data-anytime                             is sent whatever the table has done meanwhile
//   data-repeats                             may be tapped twice in quick succession
//   data-stays-open                          keeps the drawer around it open
//   data-note="Done."                      is shown once it has been accepted
//   <form data-fields>                       adds its fields to whatever its buttons send
//   data-on-change                           sends whenever a field changes
import { confirmed, withdrawQuestion } from "./confirm.js";
import { message } from "./messages.js";

const DOUBLE_TAP_MS = 500;

const notice = document.getElementById("notice");
let noticeTimer;
let sending = false;

export function tell(sentence, { calm = false } = {}) {
  notice.classList.toggle("calm", calm);
  notice.textContent = sentence;
  notice.hidden = !sentence;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), calm ? 4000 : 7000);
}

function put(fields, name, value) {
  const path = name.startsWith("[") ? JSON.parse(name) : [name];
  const last = path.pop();
  // With no prototype, a player may be called "constructor".
  const holder = path.reduce((outer, step) => (outer[step] ??= Object.create(null)), fields);
  if (last.endsWith("[]")) (holder[last.slice(0, -2)] ??= []).push(value);
  else holder[last] = value;
}

// With no box ticked the list is sent empty, so that the rules can say what is wrong with that.
function listIn(fields, name) {
  if (name.endsWith("[]")) fields[name.slice(0, -2)] ??= [];
}

function valueOf(control) {
  if (control.type === "number") return control.valueAsNumber;
  if ("json" in control.dataset) return JSON.parse(control.value);
  return ["text", "textarea"].includes(control.type) ? control.value.trim() : control.value;
}

export function fieldsOf(form, submitter) {
  const fields = form.dataset.do ? { do: form.dataset.do } : {};
  for (const control of form.elements) {
    if (!control.name || control.disabled || (control.type === "submit" && control !== submitter)) continue;
    if (control.type === "checkbox" && !control.hasAttribute("value")) put(fields, control.name, control.checked);
    else if (control.type === "checkbox" && !control.checked) listIn(fields, control.name);
    else if (control.type === "radio" && !control.checked) continue;
    else if (control.value !== "" && valueOf(control) !== "") put(fields, control.name, valueOf(control));
  }
  return { ...fields, ...JSON.parse(submitter?.dataset.command ?? "{}") };
}

// crypto.randomUUID needs a secure context, which a box on a LAN is not.
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function post(url, body) {
  if (body instanceof Blob) return fetch(url, { method: "POST", body });
  const headers = { "Content-Type": "application/json" };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
}

function postCommand(fields) {
  const command = { ...fields, id: newId() };
  // The id makes a second try safe when only the reply was lost.
  const url = document.body.dataset.commands ?? "/api/commands";
  return post(url, command).catch(() => post(url, command));
}

// Until the screen shows what a command did, a second tap would land on the old one.
async function screenReaches(revision) {
  for (let frames = 0; frames < 100 && Number(document.body.dataset.revision) < revision; frames++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

export async function send(fields, url) {
  if (sending) return false;
  sending = true;
  document.body.ariaBusy = "true";
  try {
    const response = await (url ? post(url, fields) : postCommand(fields));
    const reply = (await response.json()) ?? {};
    tell(reply.error ?? reply.note ?? "");
    if (response.ok && reply.go) location.assign(reply.go);
    await screenReaches(Number(response.headers.get("Revision")));
    return response.ok;
  } catch {
    tell(message("no-answer"));
    return false;
  } finally {
    sending = false;
    document.body.ariaBusy = null;
  }
}

// A question about a screen that has gone is taken away.
async function confirmedAt(at, question) {
  function check() {
    if (!at || at === document.body.dataset.revision) return;
    withdrawQuestion();
    tell(message("moved-on"));
  }
  document.addEventListener("drawn", check);
  return confirmed(question).finally(() => document.removeEventListener("drawn", check));
}

// All is read before asking, since the table may move on while the question is open.
async function sendFrom(control, fields, question) {
  const drawer = !control.closest("[data-stays-open]") && control.closest(".drawer");
  const { note, post: url, go, anytime } = control.dataset;
  const { commands: ofASeat, revision } = document.body.dataset;
  const at = url || ofASeat || anytime !== undefined ? undefined : revision;
  if (question && !(await confirmedAt(at, question))) return false;
  const accepted = await send(at ? { ...fields, at: Number(at) } : fields, url);
  if (accepted && note) tell(note, { calm: true });
  if (accepted && drawer) drawer.open = false;
  if (accepted && go) location.assign(go);
  return accepted;
}

// The second half of a double tap would land on whatever the first half brought up.
let touched, sentAt;
document.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
document.addEventListener(
  "click",
  (event) => {
    if (!event.isTrusted) return;
    const soon = sentAt && event.timeStamp - sentAt.timeStamp < DOUBLE_TAP_MS;
    const near = soon && Math.hypot(event.clientX - sentAt.clientX, event.clientY - sentAt.clientY) < 40;
    if (near && (touched || event.detail > 1)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      sentAt = event.target.closest("button[data-command]:not([data-repeats]), [data-do] button, dialog button") && event;
    }
  },
  { capture: true },
);

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[type=button][data-command]");
  const form = button?.closest("form[data-fields]");
  if (button) sendFrom(button, form ? fieldsOf(form, button) : JSON.parse(button.dataset.command), button.dataset.confirm);
  if (event.target.closest("dialog")) return;
  for (const drawer of document.querySelectorAll(".drawer[open]")) drawer.open = drawer.contains(event.target);
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.do && !form.dataset.post) return;
  event.preventDefault();
  // The browser takes spaces for an answer.
  for (const field of form.querySelectorAll("input[required], textarea[required]")) field.value = field.value.trim();
  if (!event.submitter?.formNoValidate && !form.reportValidity()) return;
  if (await sendFrom(form, fieldsOf(form, event.submitter), event.submitter?.dataset.confirm)) form.reset();
});

document.addEventListener("change", async ({ target: { form } }) => {
  if (!form || !("onChange" in form.dataset)) return;
  const reply = await post(form.dataset.post, fieldsOf(form)).then(
    (response) => response.json(),
    () => ({ error: message("no-answer") }),
  );
  if (reply?.error || reply?.note) tell(reply.error ?? reply.note, { calm: !reply.error });
});

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key === "Enter" && field.enterKeyHint === "next" && field.value && field.nextElementSibling) {
    event.preventDefault();
    field.nextElementSibling.focus();
  }
  if (event.key === "Escape") document.querySelector(".drawer[open]")?.removeAttribute("open");
});

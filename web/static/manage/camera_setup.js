// Dragging the tray's corners, and locking the camera.
import { busy, post } from "./requests.js";
import { tell } from "../commands.js";
import { message } from "../messages.js";
import "./live_picture.js";

const KEY_REST_MS = 400;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const aim = document.getElementById("aim");
const handles = [...aim.querySelectorAll(".corner")];
const progress = document.getElementById("progress");
let saved = JSON.parse(aim.dataset.corners);
let corners = saved;
let saving = Promise.resolve();
let keyRest;

function draw(now) {
  corners = now;
  aim.querySelector("path").setAttribute("d", `M-1 -1H2V2H-1Z M${corners.join(" ")}Z`);
  corners.forEach(([x, y], index) => Object.assign(handles[index].style, { left: `${x * 100}%`, top: `${y * 100}%` }));
}

function move(index, point) {
  const inside = point.map((share) => Math.min(1, Math.max(0, share)));
  progress.textContent = "";
  draw(corners.map((corner, other) => (other === index ? inside : corner)));
}

// Saves go one after another, and a reply never pulls back a corner that has moved on since.
function save(wanted) {
  const drawn = corners;
  saving = saving.then(async () => {
    try {
      saved = (await post("/camera/tray", { corners: wanted })).corners;
      progress.textContent = message("tray-saved");
    } catch (error) {
      tell(error.message);
    }
    if (corners === drawn) draw(saved);
  });
}

handles.forEach((handle, index) => {
  let grip;
  const pointAt = ({ clientX, clientY }) => {
    const { left, top, width, height } = aim.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  handle.addEventListener("pointerdown", (event) => {
    handle.setPointerCapture(event.pointerId);
    grip = pointAt(event).map((share, axis) => share - corners[index][axis]);
  });
  handle.addEventListener("pointermove", (event) => {
    if (handle.hasPointerCapture(event.pointerId)) move(index, pointAt(event).map((share, axis) => share - grip[axis]));
  });
  handle.addEventListener("lostpointercapture", () => corners !== saved && save(corners));
  handle.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    move(index, corners[index].map((share, axis) => share + way[axis] * (event.shiftKey ? 0.05 : 0.01)));
    clearTimeout(keyRest);
    keyRest = setTimeout(() => save(corners), KEY_REST_MS);
  });
});

document.getElementById("whole").addEventListener("click", () => save(null));
document.getElementById("lock").addEventListener("click", () =>
  busy(message("settling"), () => post("/camera/lock").then(() => message("locked"))),
);

draw(saved);

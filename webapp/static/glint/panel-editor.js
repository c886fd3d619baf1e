// Shows a figure's panels, and lets a labeller correct them by mouse, touch and keyboard.

import { toast } from "./glint.js";
import { Boxes } from "./panel-boxes.js";

// In pixels of the screen: a shorter drag is a click.
const SLOP = 4;
// A run of key presses is one change in the history.
const KEY_PAUSE_MS = 400;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };

const root = document.getElementById("panels");
const [edit, add, remove] = ["edit", "add", "delete"].map((id) => root.querySelector(`#panels-${id}`));
const boxes = new Boxes(root);
const { stage, size } = boxes;
const clamp = (value, low, high) => Math.max(low, Math.min(high, Math.round(value)));
const boxAt = (element) => boxes.all.find((box) => box.element.contains(element));
let chosen, keyTimer;

function choose(box) {
  chosen?.element.classList.remove("chosen");
  chosen = box;
  box?.element.classList.add("chosen");
  box?.element.focus({ preventScroll: true });
  remove.disabled = !box;
}

function moved(box, shift) {
  const allowed = shift.map((by, axis) => clamp(by, -box[axis], size[axis] - box[axis + 2]));
  return box.map((edge, index) => edge + allowed[index % 2]);
}

/** The box with its edges `x` (0 or 2) and `y` (1 or 3) shifted. They may cross the others. */
function stretched(box, x, y, shift) {
  const [[x0, x1], [y0, y1]] = [x, y].map((edge, axis) => {
    const [fixed, free] = [box[(edge + 2) % 4], clamp(box[edge] + shift[axis], 0, size[axis])];
    const low = Math.min(fixed, free, size[axis] - 1);
    return [low, Math.max(fixed, free, low + 1)];
  });
  return [x0, y0, x1, y1];
}

function drag(down) {
  if (!boxes.editable || down.button || !down.isPrimary) return;
  down.preventDefault();
  const frame = stage.getBoundingClientRect();
  const scale = [size[0] / frame.width, size[1] / frame.height];
  const pressed = [down.clientX - frame.left, down.clientY - frame.top].map((at, axis) =>
    clamp(at * scale[axis], 0, size[axis]),
  );
  let box = boxAt(down.target);
  const from = box?.now ?? [...pressed, ...pressed];
  const { x, y } = box ? down.target.dataset : { x: 2, y: 3 };
  const before = box?.now ?? null;
  const over = new AbortController();
  const on = (type, handler) =>
    stage.addEventListener(type, (event) => event.pointerId === down.pointerId && handler(event), over);
  let started = false;
  choose(box);
  if (box) box.held = true;
  stage.setPointerCapture(down.pointerId);

  on("pointermove", (event) => {
    const onScreen = [event.clientX - down.clientX, event.clientY - down.clientY];
    started ||= Math.hypot(...onScreen) > SLOP;
    if (!started) return;
    const shift = onScreen.map((by, axis) => by * scale[axis]);
    const now = x === undefined ? moved(from, shift) : stretched(from, Number(x), Number(y), shift);
    if (!box) choose((box = Object.assign(boxes.add(now), { held: true })));
    boxes.place(box, now);
  });
  const finish = (keep) => {
    over.abort();
    if (!box) return;
    const tooSmall = scale.some((each, axis) => box.now[axis + 2] - box.now[axis] < SLOP * each);
    if (!keep || tooSmall) boxes.place(box, before);
    if (!box.now) choose(undefined);
    box.held = false;
    boxes.save();
  };
  on("pointerup", () => finish(true));
  on("pointercancel", () => finish(false));
}

function deleteChosen() {
  if (!chosen) return;
  boxes.place(chosen, null);
  choose(undefined);
  add.focus();
  boxes.save();
}

function press(event) {
  const box = boxAt(event.target);
  if (!box || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in ARROWS) {
    const [axis, sign] = ARROWS[event.key];
    const shift = [0, 0];
    shift[axis] = sign * Math.ceil(Math.max(...size) / (event.repeat ? 100 : 400));
    boxes.place(box, event.shiftKey ? stretched(box.now, 2, 3, shift) : moved(box.now, shift));
    boxes.say("Saving…");
    clearTimeout(keyTimer);
    keyTimer = setTimeout(() => (boxes.unsaved ? boxes.save() : boxes.say("")), KEY_PAUSE_MS);
  } else if (event.key === "Delete" || event.key === "Backspace") deleteChosen();
  else return;
  event.preventDefault();
  // The page has its own keys, for labelling.
  event.stopPropagation();
}

function toggle() {
  boxes.editable = root.classList.toggle("editing");
  edit.textContent = boxes.editable ? "Done" : "Correct the boxes";
  edit.classList.toggle("primary", boxes.editable);
  choose(undefined);
  for (const box of boxes.all) boxes.place(box, box.now);
}

function addInMiddle() {
  let now = [0.35, 0.35, 0.65, 0.65].map((share, index) =>
    Math[index < 2 ? "floor" : "ceil"](share * size[index % 2]),
  );
  // Equal boxes count as one, so step aside from those added before.
  for (const _ of boxes.all) {
    if (boxes.all.some((box) => String(box.now) === String(now))) now = moved(now, size.map((side) => side / 40));
  }
  choose(boxes.add(now));
  boxes.save();
}

async function confirmOrRestore({ target }) {
  if (!target.dataset.post) return;
  const seen = boxes.all.map((box) => box.now).filter(Boolean);
  try {
    const state = await boxes.send(target.dataset.post, { boxes: seen });
    choose(undefined);
    boxes.show(state);
    boxes.say(state.notice ? "" : "Saved");
    edit.focus();
  } catch (error) {
    toast(error.message);
  }
}

await boxes.load().catch(() => toast("The panels can't be loaded. Reload the page."));
if (edit) {
  edit.disabled = false;
  edit.addEventListener("click", toggle);
  add.addEventListener("click", addInMiddle);
  remove.addEventListener("click", deleteChosen);
  root.addEventListener("click", confirmOrRestore);
  stage.addEventListener("pointerdown", drag);
  stage.addEventListener("keydown", press);
  stage.addEventListener("focusin", ({ target }) => choose(boxAt(target)));
  addEventListener("beforeunload", (event) => boxes.unsaved && event.preventDefault());
}

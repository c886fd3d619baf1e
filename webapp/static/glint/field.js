// The field viewer: boxes over a field, to choose, open, label and add to.

import { post, toast } from "./glint.js";
import { PanZoom, distance } from "./pan-zoom.js";

// Boxes are drawn this many of the field's pixels wider, so that they don't hide their object.
const MARGIN = 2;
// A finger may miss a small box by this many of the screen's pixels.
const REACH = 18;
const CLOSE_UP = 60;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const viewer = document.getElementById("viewer");
const $ = (selector) => viewer.querySelector(selector);
const [stage, image, colourBy] = [$(".stage"), $("image"), $("#colour-by")];
const objects = JSON.parse(document.getElementById("boxes").textContent);
const view = new PanZoom(stage, $("g"), image.width.baseVal.value, image.height.baseVal.value, tap);
const centreOf = ({ box }) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const widthOf = ({ box }) => Math.max(box[2] - box[0], box[3] - box[1]);
const adding = () => stage.classList.contains("adding");
let chosen;
let queue = Promise.resolve();

function outline(object) {
  const [x0, y0, x1, y1] = object.box;
  object.rect = document.createElementNS(image.namespaceURI, "rect");
  const place = { x: x0 - MARGIN, y: y0 - MARGIN, width: x1 - x0 + 2 * MARGIN, height: y1 - y0 + 2 * MARGIN };
  for (const [name, value] of Object.entries(place)) object.rect.setAttribute(name, value);
  object.rect.classList.toggle("added", object.added);
  $(".boxes").append(object.rect);
}

function paint() {
  const by = colourBy.value === "predicted" ? "predicted" : "label";
  const counts = new Map();
  for (const object of objects) {
    object.rect.dataset.label = object[by];
    counts.set(object[by], (counts.get(object[by]) ?? 0) + 1);
  }
  stage.classList.toggle("bare", colourBy.value === "none");
  const entries = [...counts].sort().map(([label, count]) => {
    const name = label || (by === "label" ? "no label" : "no prediction");
    const entry = Object.assign(document.createElement("li"), { className: "label", textContent: `${name}: ${count}` });
    entry.dataset.label = label;
    return entry;
  });
  $("#legend").replaceChildren(...entries);
}

function choose(object) {
  chosen?.rect.classList.remove("chosen");
  chosen = object;
  $("#choice").hidden = !object;
  history.replaceState(null, "", object ? `#${object.id}` : location.pathname);
  const idle = objects.length ? "Click a box to choose it." : "No object was found in this field.";
  $("#chosen").textContent = object ? describe(object) : idle;
  if (!object) return;
  object.rect.classList.add("chosen");
  $("#open").href = object.url;
}

function describe(object) {
  const parts = [`Object ${objects.indexOf(object) + 1} of ${objects.length}: ${object.label || "no label"}`];
  if (object.predicted) parts.push(`predicted ${object.predicted} (${object.score.toFixed(2)})`);
  if (object.flags) parts.push(object.flags);
  if (object.added) parts.push("added by hand");
  return `${parts.join(", ")}.`;
}

function visit(object) {
  if (!object) return;
  choose(object);
  view.centre(centreOf(object), Math.max(view.scale, CLOSE_UP / Math.max(widthOf(object), 12)));
}

function tap(point) {
  if (adding()) return add(point);
  const gap = (object) => distance(centreOf(object), point);
  const near = objects.filter((object) => gap(object) < Math.max(0.75 * widthOf(object), REACH / view.scale));
  choose(near.sort((a, b) => gap(a) - gap(b))[0]);
}

function setAdding(on) {
  stage.classList.toggle("adding", on);
  $("[data-do=add]")?.setAttribute("aria-pressed", on);
  choose();
  if (!on) return;
  $("#chosen").textContent = "Click the middle of the missed object, or bring it under the cross and press Enter.";
  stage.focus({ preventScroll: true });
}

/** Requests go one at a time, so that a quick correction can't be overtaken. */
function send(url, values, then) {
  queue = queue.then(() => post(url, new URLSearchParams(values))).then(then).catch((error) => toast(error.message));
}

function add([x, y]) {
  if (x < 0 || y < 0) return toast("That point lies outside the field.");
  send(viewer.dataset.add, { x: Math.floor(x), y: Math.floor(y) }, (object) => {
    objects.push(object);
    outline(object);
    paint();
    setAdding(false);
    choose(object);
  });
}

function give(object, label) {
  send(viewer.dataset.setLabel, { item: object.id, label }, (saved) => {
    Object.assign(object, saved);
    paint();
    if (object === chosen) choose(object);
  });
}

function showPicture() {
  image.setAttribute("href", viewer.dataset.picture + ($("#brighten").checked ? "&brighten" : ""));
}

const actions = {
  "zoom-in": () => view.zoom(1.5),
  "zoom-out": () => view.zoom(1 / 1.5),
  fit: () => view.fit(),
  next: () => visit(objects[(objects.indexOf(chosen) + 1) % objects.length]),
  previous: () => visit(objects.at(Math.max(objects.indexOf(chosen), 0) - 1)),
  add: () => setAdding(!adding()),
};

viewer.addEventListener("click", ({ target }) => {
  const { do: action, give: label } = target.closest("button")?.dataset ?? {};
  actions[action]?.();
  if (label !== undefined && chosen) give(chosen, label);
});
stage.addEventListener("dblclick", () => chosen && location.assign(chosen.url));

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, textarea, input:not([type=checkbox])")) return;
  const inside = target === stage || target === document.body;
  const control = document.querySelector(`main [data-key="${CSS.escape(key === "=" ? "+" : key)}" i]`);
  if (key in ARROWS && inside) view.move(...ARROWS[key].map((step) => step * (adding() !== event.shiftKey ? 4 : 60)));
  else if (key === "Enter" && inside && adding()) add(view.pointAt(view.middle));
  else if (key === "Enter" && inside && chosen) location.assign(chosen.url);
  else if (key === "Escape") setAdding(false);
  else if (control && !control.closest("[hidden]")) control.click();
  else return;
  event.preventDefault();
});

// The display's settings last from field to field.
const kept = JSON.parse(sessionStorage.getItem("field-viewer") ?? "{}");
$("#brighten").checked = kept.brighten ?? false;
if ([...colourBy.options].some(({ value }) => value === kept.by)) colourBy.value = kept.by;
viewer.addEventListener("change", () => {
  sessionStorage.setItem("field-viewer", JSON.stringify({ brighten: $("#brighten").checked, by: colourBy.value }));
  showPicture();
  paint();
});

const linked = objects.find(({ id }) => `#${id}` === location.hash);
objects.forEach(outline);
showPicture();
paint();
choose();
visit(linked);

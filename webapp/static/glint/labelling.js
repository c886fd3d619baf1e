// Ties clicks and keys to the selection, the viewer and the saving of labels, on any page with cards.

import { Changes } from "./changes.js";
import { toast } from "./glint.js";
import { allCards, focus, mark, neighbour, selected, toggle } from "./selection.js";
import { Viewer } from "./viewer.js";

const tools = document.importNode(document.getElementById("labelling-tools").content, true).firstChild;
document.querySelector("main").append(tools);
// The grid that brought the style sheet may be swapped out, while the tools stay.
document.head.append(document.querySelector("link[href$='labelling.css']").cloneNode());

const bar = tools.querySelector(".label-bar");
const keys = tools.querySelector(".keys");
const onlyItem = document.getElementById("only-item");
const viewer = new Viewer(tools.querySelector(".viewer"), bar, refresh);
const changes = tools.dataset.url && new Changes(tools, () => viewer.turnTo(viewer.card));
/** Set while the selection stands for all that match: { params, count }. */
let matching = null;

const focusedCard = () => document.activeElement.closest(".card[data-item]");

function targets() {
  const one = viewer.card ?? onlyItem;
  if (one) return [one];
  return selected().length ? selected() : [focusedCard()].filter(Boolean);
}

function refresh() {
  const count = matching?.count ?? selected().length;
  const inGrid = !viewer.card && !onlyItem;
  const words = count ? `${count.toLocaleString("en")} selected` : "Click to select";
  bar.querySelector(".chosen").textContent = inGrid && changes ? words : "";
  for (const button of bar.querySelectorAll(".in-grid")) button.hidden = !inGrid;
  if (changes) {
    bar.querySelector("[data-do=undo]").disabled = !changes.done.length;
    bar.querySelector("[data-do=page]").textContent = count ? "Select none" : "Select page";
  }
}

function select(cards, on) {
  mark(cards, on);
  matching = null;
}

function change(verb, label = "") {
  if (!targets().length) return toast("Select some pictures first.");
  changes.make(verb, label, targets(), viewer.card ? null : matching?.params);
  if (viewer.card) {
    viewer.turnTo(viewer.card);
    viewer.step(1);
  } else select(selected(), false);
}

const commands = {
  label: (button) => change("label", button.dataset.label),
  accept: () => change("accept"),
  archive: () => change("archive"),
  restore: () => change("restore"),
  undo: () => viewer.turnTo(changes.undo()),
  retry: () => changes.outbox.send(),
  discard: () => changes.discard(),
  page: () => select(allCards(), !selected().length),
  async matching({ dataset }) {
    const response = await fetch(`${dataset.count}?${dataset.matching}`).catch(() => null);
    if (!response?.ok || response.redirected) return toast("They could not be counted. Try again.");
    const { count } = await response.json();
    mark(allCards(), true);
    matching = { count, params: Object.fromEntries(new URLSearchParams(dataset.matching)) };
  },
  view: () => viewer.open(targets()[0] ?? allCards()[0]),
  previous: () => viewer.step(-1),
  next: () => viewer.step(1),
  in: () => viewer.zoom(1.5),
  out: () => viewer.zoom(1 / 1.5),
  close: () => viewer.dialog.close(),
  keys: () => keys.showModal(),
};

document.addEventListener("click", async ({ target, shiftKey }) => {
  const button = target.closest(".labelling [data-do]");
  const card = !target.closest("a") && target.closest(".card[data-item]");
  if (button) await commands[button.dataset.do](button);
  else if (card && changes) {
    toggle(card, shiftKey);
    matching = null;
  } else if (card) viewer.open(card);
  refresh();
});

document.addEventListener("dblclick", ({ target }) => {
  if (!viewer.card) viewer.open(target.closest(".card[data-item]"));
});

const VIEWER_KEYS = { ArrowLeft: "previous", ArrowRight: "next", "+": "in", "=": "in", "-": "out" };

/** What a key does here, if anything. */
function commandFor({ key, code, ctrlKey, metaKey, altKey, shiftKey, repeat }) {
  const press = (name) => {
    const button = [...bar.querySelectorAll("[data-key]:not([hidden])")].find((b) => b.dataset.key === name);
    // A key held down must not label one picture after another.
    return button && !repeat && (() => button.click());
  };
  // On an item's own page, Ctrl-Z belongs to the editor that may be there.
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey && !onlyItem && press("u");
  if (viewer.card && key in VIEWER_KEYS) return commands[VIEWER_KEYS[key]];
  if (!viewer.card && key === "Escape" && selected().length) return () => select(selected(), false);
  if (!viewer.card && key.startsWith("Arrow") && focusedCard()) return () => focus(neighbour(focusedCard(), key));
  // Some keyboards give digits only with Shift.
  return press(key.toLowerCase()) || (!shiftKey && press(code.replace("Digit", "")));
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || keys.open || event.target.closest("input, select, textarea")) return;
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
  refresh();
});

document.addEventListener("htmx:afterSettle", () => {
  if (changes) changes.showWaiting();
  refresh();
});
refresh();

// Making and undoing changes: each shows at once, and the server's answer then has the last word.

import { newKey, Outbox } from "./outbox.js";

const shownLabel = (holder) => holder.querySelector(".label").dataset.label;
const holdersOf = (id) => document.querySelectorAll(`[data-item="${id}"]`);

function paint(id, label, accepted = false) {
  for (const holder of holdersOf(id)) {
    const mark = holder.querySelector(".label");
    mark.dataset.label = label;
    mark.toggleAttribute("data-accepted", accepted);
    mark.textContent = label || "no label";
  }
}

function preview({ verb, label, items }) {
  for (const id of items) {
    if (verb === "label") paint(id, label);
    if (verb === "archive" || verb === "restore") holdersOf(id).forEach((card) => (card.hidden = !card.hidden));
  }
}

export class Changes {
  /** What this page did, latest last, with the labels that were showing before. */
  done = [];

  constructor(tools, changed) {
    this.settings = tools.dataset;
    this.changed = changed;
    this.status = tools.querySelector(".saved");
    this.warning = tools.querySelector(".unsaved");
    this.outbox = new Outbox(this.settings.user, this.settings.url, this);
    this.showWaiting();
    this.outbox.send();
    addEventListener("beforeunload", (event) => {
      if (!this.warning.hidden) event.preventDefault();
    });
  }

  showWaiting() {
    for (const { change } of this.outbox.waiting) if (change.verb === "label") preview(change);
  }

  /** `matching` holds filter parameters when the holders stand for all that match. */
  make(verb, label, holders, matching) {
    const before = new Map(holders.map((holder) => [Number(holder.dataset.item), shownLabel(holder)]));
    const items = [...before.keys()];
    const settle = "manager" in this.settings ? items.filter((id) => before.get(id) === "disputed") : [];
    const change = { key: newKey(), verb, label, items, matching, settle, queue: "queue" in this.settings };
    // Once they are archived or restored, the filter no longer finds them to put them back.
    if (matching && !["label", "accept"].includes(verb)) this.done = [];
    else this.done.push({ change, before });
    this.#send(change);
  }

  /** Returns the first card that it changed. */
  undo() {
    if (!this.done.length) return null;
    const { change, before } = this.done.pop();
    const verb = { archive: "restore", restore: "archive" }[change.verb] ?? "undo";
    for (const [id, label] of before) paint(id, label);
    this.#send({ ...change, verb });
    return holdersOf(change.items[0])[0];
  }

  discard() {
    this.outbox.dropFirst();
    this.warning.hidden = true;
    location.reload();
  }

  #send(change) {
    preview(change);
    this.status.textContent = "Saving…";
    this.outbox.add(change);
  }

  saved(change, { count, job, labels, accepted, counts }) {
    const later = new Set(this.outbox.waiting.flatMap((entry) => entry.change.items));
    for (const id of change.items) if (!job && !later.has(id)) paint(id, labels[id], accepted.includes(id));
    for (const chip of document.querySelectorAll("[data-count-of]")) {
      chip.textContent = (counts[chip.dataset.countOf] ?? 0).toLocaleString("en");
    }
    this.warning.hidden = true;
    if (job) {
      const link = Object.assign(document.createElement("a"), { href: job, textContent: "Saving in a job" });
      this.status.replaceChildren(link);
    } else if (!this.outbox.waiting.length) {
      const word = { label: "Saved", accept: "Accepted", archive: "Archived", restore: "Restored", undo: "Undid" };
      const disputed = change.verb === "label" && Object.values(labels).includes("disputed");
      this.status.textContent = `${word[change.verb]} ${count.toLocaleString("en")}${disputed ? "; someone differs" : ""}`;
    }
    document.body.dispatchEvent(new Event("labels-saved"));
    this.changed();
  }

  failed(error) {
    const count = this.outbox.waiting.length;
    const subject = count === 1 ? "1 change is" : `${count} changes are`;
    this.warning.querySelector("span").textContent = `${subject} not saved yet, and kept in this browser. ${error.message}`;
    this.warning.querySelector("[data-do=discard]").hidden = !error.final;
    this.warning.hidden = false;
    this.status.textContent = "";
  }
}

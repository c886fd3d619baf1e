// A figure's boxes on the page, kept in step with the server one change at a time.
// A box has `saved`, what the server last knew, and `now`; null means that there is none.

import { post, toast } from "./glint.js";

const RETRY_MS = 3000;
const CORNERS = [[0, 1], [2, 1], [0, 3], [2, 3]];
const same = (a, b) => String(a) === String(b);

export class Boxes {
  all = [];
  editable = false;
  #sending = false;
  #answers = Promise.resolve();

  constructor(root) {
    this.root = root;
    this.stage = root.querySelector("#panels-stage");
    this.size = [Number(root.dataset.width), Number(root.dataset.height)];
  }

  get unsaved() {
    return this.all.some((box) => !same(box.saved, box.now));
  }

  add(now, saved = null) {
    const element = Object.assign(document.createElement("div"), { className: "box" });
    element.setAttribute("role", "group");
    element.setAttribute("aria-describedby", "panels-help");
    element.append(Object.assign(document.createElement("span"), { className: "tag" }));
    for (const [x, y] of CORNERS) {
      const corner = Object.assign(document.createElement("span"), { className: "corner" });
      Object.assign(corner.dataset, { x, y });
      element.append(corner);
    }
    const box = { element, saved, name: "new", held: false };
    this.all.push(box);
    this.stage.append(element);
    this.place(box, now);
    return box;
  }

  place(box, now) {
    box.now = now;
    if (!now) return box.element.remove();
    const [x0, y0, x1, y1] = now;
    const [left, top, width, height] = [x0, y0, x1 - x0, y1 - y0].map(
      (length, index) => `${(100 * length) / this.size[index % 2]}%`,
    );
    Object.assign(box.element.style, { left, top, width, height });
    box.element.firstChild.textContent = box.name;
    box.element.setAttribute("aria-label", `Panel ${box.name}: ${x0}, ${y0} to ${x1}, ${y1}`);
    if (this.editable) box.element.tabIndex = 0;
    else box.element.removeAttribute("tabindex");
  }

  /** Take the server's state, without disturbing a box that is being changed here. */
  show({ panels, details, notice }) {
    this.all = this.all.filter((box) => {
      if (box.held || !same(box.saved, box.now)) return true;
      if (panels.some((panel) => same(panel.box, box.saved))) return true;
      box.element.remove();
      return false;
    });
    for (const { box: saved, name } of panels) {
      const box = this.all.find((each) => same(each.saved, saved)) ?? this.add(saved, saved);
      box.name = name;
      this.place(box, box.now);
    }
    this.root.querySelector("#panels-details").innerHTML = details;
    if (notice) toast(notice);
  }

  async load() {
    const response = await fetch(this.root.dataset.state);
    this.show(await response.json());
  }

  /** One request at a time, so that an older state never replaces a newer one. */
  send(url, body) {
    const answer = this.#answers.then(() => post(url, body));
    this.#answers = answer.catch(() => {});
    return answer;
  }

  async save() {
    const box = this.all.find((each) => !each.held && !same(each.saved, each.now));
    if (this.#sending || !box) return;
    this.#sending = true;
    const { saved, now } = box;
    try {
      this.say("Saving…");
      const state = await this.send(this.root.dataset.change, { old: saved, new: now });
      box.saved = now;
      this.show(state);
      if (!this.unsaved) this.say("Saved");
    } catch (error) {
      this.say(`Not saved. ${error.message}${error.final ? "" : " Trying again…"}`);
      if (error.final) {
        if (saved) this.stage.append(box.element);
        this.place(box, saved);
      } else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#sending = false;
    this.save();
  }

  say(text) {
    this.root.querySelector("#panels-status").textContent = text;
  }
}

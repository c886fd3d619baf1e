// Changes on their way to the server, sent in order. Each waits in the browser's storage until the
// server has confirmed it, so a lost connection or a closed tab loses nothing. The server knows a
// change by its key, which makes it safe to send again, even from two tabs.

import { post } from "./glint.js";

const RETRY_MS = 4000;

/** crypto.randomUUID is missing on plain HTTP, which a lab's own network may well use. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Outbox {
  #prefix;
  #listener;
  #sending = false;
  #timer;
  waiting;

  /** `listener` has saved(change, answer) and failed(error). */
  constructor(user, url, listener) {
    this.url = url;
    this.#prefix = `glint-unsaved ${user} ${url} `;
    this.#listener = listener;
    this.waiting = Object.keys(localStorage)
      .filter((name) => name.startsWith(this.#prefix))
      .sort()
      .map((name) => ({ name, change: JSON.parse(localStorage[name]) }));
    addEventListener("online", () => this.send());
  }

  add(change) {
    const time = (performance.timeOrigin + performance.now()).toFixed(1);
    const name = `${this.#prefix}${time} ${change.verb} ${change.key}`;
    this.waiting.push({ name, change });
    this.send();
    localStorage[name] = JSON.stringify(change);
  }

  dropFirst() {
    localStorage.removeItem(this.waiting.shift().name);
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      while (this.waiting.length) {
        const { change } = this.waiting[0];
        const answer = await post(this.url, change);
        this.dropFirst();
        this.#listener.saved(change, answer);
      }
    } catch (error) {
      this.#listener.failed(error);
      if (!error.final) this.#timer = setTimeout(() => this.send(), RETRY_MS);
    }
    this.#sending = false;
  }
}

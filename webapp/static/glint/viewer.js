// One card at a time, large. It keeps pictures and the next page loaded ahead, so nobody waits.

import { toast } from "./glint.js";
import { allCards, focus } from "./selection.js";

const PICTURES_AHEAD = 5;
const CARDS_AHEAD = 25;
const MOST_ZOOM = 16;

export class Viewer {
  card = null;
  #zoom = 1;
  #pictures = new Map();
  #loading = null;

  /** `bar` moves into the dialog while that is open. */
  constructor(dialog, bar, changed) {
    Object.assign(this, { dialog, bar, changed });
    this.stage = dialog.querySelector(".stage");
    this.image = this.stage.querySelector("img");
    dialog.addEventListener("close", () => {
      dialog.before(bar);
      focus(this.card);
      this.card = null;
      changed();
    });
    this.stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400));
    });
    this.stage.addEventListener("pointermove", ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons && pointerType === "mouse") this.stage.scrollBy(-movementX, -movementY);
    });
  }

  open(card) {
    if (!card) return;
    this.dialog.append(this.bar);
    this.dialog.showModal();
    this.#show(card);
  }

  async step(by) {
    const target = () => allCards()[allCards().indexOf(this.card) + by];
    if (!target() && by > 0) await this.#loadNextPage();
    this.turnTo(target());
  }

  /** Go to a card, or show again what it says. */
  turnTo(card) {
    if (this.card && card) this.#show(card);
  }

  /** About the middle of the stage. The zoom stays from one card to the next. */
  zoom(factor) {
    const { stage } = this;
    const x = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
    const y = (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight;
    this.#zoom = Math.min(MOST_ZOOM, Math.max(0.25, this.#zoom * factor));
    stage.style.setProperty("--zoom", this.#zoom);
    stage.scrollTo(x * stage.scrollWidth - stage.clientWidth / 2, y * stage.scrollHeight - stage.clientHeight / 2);
  }

  #show(card) {
    this.card = card;
    const cards = allCards();
    const at = cards.indexOf(card);
    const thumbnail = card.querySelector("img");
    const link = this.dialog.querySelector(".name");
    link.href = card.querySelector(".open").href;
    this.dialog.querySelector(".similar").href = `${link.href}similar/`;
    link.textContent = this.image.alt = thumbnail.alt;
    const rest = nextLink() ? "+" : card === cards.at(-1) ? ", the last one" : "";
    this.dialog.querySelector(".place").textContent = `· ${at + 1} of ${cards.length}${rest}`;
    this.dialog.querySelector(".about").replaceChildren(...card.cloneNode(true).querySelectorAll(":scope > span"));

    const near = cards.slice(at, at + PICTURES_AHEAD + 1);
    this.#pictures = new Map(near.map((each) => [each, this.#pictures.get(each) ?? load(each)]));
    const picture = this.#pictures.get(card);
    this.image.src = picture.naturalWidth ? picture.src : thumbnail.src;
    picture.onload = () => this.card === card && (this.image.src = picture.src);
    if (cards.length - at < CARDS_AHEAD) this.#loadNextPage();
    this.changed();
  }

  #loadNextPage() {
    return (this.#loading ??= appendNextPage()
      .catch(() => toast("The next page could not be loaded."))
      .finally(() => (this.#loading = null)));
  }
}

const nextLink = (page = document) => page.querySelector(".cards + .pages a[rel=next]");

function load(card) {
  return Object.assign(new Image(), { src: `${card.querySelector(".open").href}picture/` });
}

async function appendNextPage() {
  const link = nextLink();
  if (!link) return;
  const response = await fetch(link.href);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const known = new Set(allCards().map((card) => card.dataset.item));
  const fresh = [...page.querySelectorAll(".card")].filter((card) => !known.has(card.dataset.item));
  link.parentElement.previousElementSibling.append(...fresh);
  // A search may find nothing on one page, and yet go on.
  const onward = page.querySelector(".pages a[rel=next]");
  if (onward) link.href = onward.getAttribute("href");
  else link.remove();
}

// Which cards are selected, in all the grids of a page.

export const allCards = () => [...document.querySelectorAll(".card[data-item]:not([hidden])")];
export const selected = () => [...document.querySelectorAll(".card.selected")];
export const focus = (card) => card?.querySelector(".pick").focus();

let anchor;

export function mark(cards, on) {
  for (const card of cards) {
    card.classList.toggle("selected", on);
    card.querySelector(".pick").ariaPressed = on;
  }
}

/** Toggle one card, or with `extend` select all from the last one toggled. */
export function toggle(card, extend) {
  const cards = allCards();
  if (extend && cards.includes(anchor)) {
    const [from, to] = [cards.indexOf(anchor), cards.indexOf(card)].sort((a, b) => a - b);
    mark(cards.slice(from, to + 1), true);
  } else {
    mark([card], !card.classList.contains("selected"));
  }
  anchor = card;
}

/** The card that an arrow key leads to. */
export function neighbour(card, key) {
  const columns = getComputedStyle(card.parentElement).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  const cards = allCards();
  return cards[cards.indexOf(card) + step];
}

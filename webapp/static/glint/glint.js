// What every page shares. The content security policy forbids inline scripts and handlers.

const token = document.querySelector("meta[name=csrf-token]")?.content;

/** A failed request. `final` means that sending it again would fail too. */
export class Refusal extends Error {
  constructor(message, final) {
    super(message);
    this.final = final;
  }
}

/** POST form data, or a plain object as JSON, and return the JSON answer. */
export async function post(url, body) {
  const headers = { "X-CSRFToken": token, Accept: "application/json" };
  if (body?.constructor === Object) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(url, { method: "POST", headers, body }).catch(() => {
    throw new Refusal("The server can't be reached.", false);
  });
  if (response.redirected) throw new Refusal("You are logged out. Log in again.", false);
  if (response.ok) return response.json();
  throw new Refusal(reasonIn(await response.text(), response.status), response.status < 500);
}

function reasonIn(body, status) {
  if (body.startsWith("{")) return JSON.parse(body).detail;
  const page = new DOMParser().parseFromString(body, "text/html");
  return page.getElementById("reason")?.textContent ?? `The server answered ${status}.`;
}

let toastTimer;

export function toast(message) {
  const element = document.getElementById("toast");
  element.textContent = message;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 6000);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  if (target.closest("[data-print]")) print();
  const remover = target.closest("[data-remove]");
  remover?.closest(remover.dataset.remove).remove();
  const copier = target.closest("[data-copy]");
  if (copier) copy(document.getElementById(copier.dataset.copy));
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

function copy(input) {
  input.select();
  // navigator.clipboard is missing on plain HTTP, which a lab's own network may well use.
  toast(document.execCommand("copy") ? "Copied." : "Copy the selected text.");
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = token;
});
document.addEventListener("htmx:responseError", ({ detail }) => {
  toast(reasonIn(detail.xhr.responseText, detail.xhr.status));
});
document.addEventListener("htmx:sendError", () => toast("The server can't be reached."));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // The session has ended: show the login page whole, not inside a panel.
  if (new URL(detail.xhr.responseURL).pathname === "/login/") {
    detail.shouldSwap = false;
    location.reload();
  }
});

// Plotly is large, so it loads only where there is a chart.
async function drawCharts() {
  if (document.querySelector("[data-chart]")) (await import("./charts.js")).drawAll();
}
drawCharts();
document.addEventListener("htmx:afterSettle", drawCharts);

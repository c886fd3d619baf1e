// Saves a control inside [data-edit] as soon as it changes.

import { post, toast } from "./glint.js";

// One at a time, so that a later edit of a cell can't be overtaken by an earlier one.
let queue = Promise.resolve();

async function save(control, row) {
  const status = document.getElementById("saved") ?? {};
  try {
    if (control.validity.badInput) throw new Error("That is not a number.");
    await post(row.dataset.edit, new URLSearchParams({ [control.name]: control.value }));
    control.removeAttribute("aria-invalid");
    status.textContent = `Saved: ${control.ariaLabel}.`;
    if ("reload" in row.dataset) location.reload();
  } catch (error) {
    control.setAttribute("aria-invalid", "true");
    status.textContent = "";
    toast(`Not saved. ${error.message}`);
  }
}

document.addEventListener("change", ({ target }) => {
  const row = target.closest("[data-edit]");
  if (row) queue = queue.then(() => save(target, row));
});

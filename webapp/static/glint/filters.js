// The gallery's filters: a menu applies at once, and the URL holds only what was filled in.

const form = document.querySelector("form.filters");

form.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox]")) form.requestSubmit();
});
form.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

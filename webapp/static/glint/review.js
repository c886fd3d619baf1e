// Ties together the ROC chart, the operating point's menu, the confusion matrix and the URL.

const review = document.querySelector(".review");
const roc = document.getElementById("roc");
const menu = document.getElementById("point");
let cell = document.getElementById("cases").dataset.cell;
let loading;

async function show(page) {
  const query = new URLSearchParams({ result: review.dataset.result, point: menu.value, cell, ...(page && { page }) });
  history.replaceState(null, "", `?${query}`);
  loading?.abort();
  const { signal } = (loading = new AbortController());
  review.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(`${review.dataset.src}?${query}`, { signal, redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    htmx.swap("#cases", await response.text(), { swapStyle: "outerHTML", settleDelay: 0 });
    review.removeAttribute("aria-busy");
    if (page) document.getElementById("cases").scrollIntoView();
  } catch {
    // The whole page, at the same address, says what is wrong.
    if (!signal.aborted) location.reload();
  }
}

// Styles the marker itself: a Plotly.relayout costs as much as all the rest of a change of point.
// D3 keeps each marker's customdata on its element.
function markChosen() {
  for (const marker of roc.querySelectorAll(".scatterlayer .point")) {
    marker.classList.toggle("picked", marker.__data__.data === Number(menu.value));
  }
}

function choosePoint() {
  show();
  markChosen();
}

menu.addEventListener("change", choosePoint);

review.addEventListener("click", (event) => {
  const link = event.target.closest(".confusion a, .pages a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const query = new URL(link.href).searchParams;
  cell = query.get("cell") ?? cell;
  show(query.get("page"));
});

function wireChart() {
  markChosen();
  roc.on("plotly_afterplot", markChosen);
  roc.on("plotly_click", ({ points }) => {
    menu.value = points[0].customdata;
    choosePoint();
  });
}

if (roc.on && roc.data) wireChart();
else roc.addEventListener("chart-drawn", wireChart);

// Ties the ROC chart to the operating point's menu: either one chooses, and both show it.

const roc = document.getElementById("roc");
const menu = () => document.getElementById("point");

function markChosen() {
  for (const trace of roc.data ?? []) {
    const at = trace.customdata.indexOf(Number(menu().value));
    if (at < 0) continue;
    const ring = { xsizemode: "pixel", ysizemode: "pixel", x0: -9, x1: 9, y0: -9, y1: 9 };
    const line = { color: roc.layout.font.color, width: 2 };
    Plotly.relayout(roc, { shapes: [{ type: "circle", xanchor: trace.x[at], yanchor: trace.y[at], ...ring, line }] });
  }
}

roc.addEventListener("chart-drawn", () => {
  markChosen();
  roc.on("plotly_click", ({ points }) => {
    menu().value = points[0].customdata;
    menu().dispatchEvent(new Event("change", { bubbles: true }));
  });
});
document.addEventListener("change", ({ target }) => target === menu() && markChosen());

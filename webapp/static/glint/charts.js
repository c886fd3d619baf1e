// Draws each [data-chart] element in the page's colours, then sends it "chart-drawn".

const CONFIG = { responsive: true, displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["lasso2d", "select2d"] };
const started = new WeakSet();
let loading;

function loadPlotly(src) {
  if (window.Plotly) return;
  loading ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return loading;
}

function themed(layout) {
  const style = getComputedStyle(document.body);
  const line = style.getPropertyValue("--line");
  const axis = { gridcolor: line, zerolinecolor: line, linecolor: line };
  return {
    margin: { l: 55, r: 15, t: 25, b: 45 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: style.color, family: style.fontFamily },
    hovermode: "closest",
    modebar: { bgcolor: "rgba(0,0,0,0)", color: style.getPropertyValue("--edge"), activecolor: style.color },
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
}

async function load(element) {
  const [response] = await Promise.all([
    fetch(element.dataset.chart, { headers: { Accept: "application/json" } }),
    loadPlotly(element.dataset.plotly),
  ]);
  return response.json();
}

async function draw(element) {
  const figure = await load(element).catch(() => ({}));
  if (!figure.data) {
    element.textContent = figure.detail ?? "This chart could not be loaded.";
    return;
  }
  await Plotly.newPlot(element, figure.data, themed(figure.layout), CONFIG);
  element.dispatchEvent(new CustomEvent("chart-drawn", { bubbles: true }));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  const { font, modebar, xaxis } = themed({});
  const lines = Object.entries(xaxis).flatMap(([name, colour]) => ["x", "y"].map((side) => [`${side}axis.${name}`, colour]));
  for (const element of document.querySelectorAll(".js-plotly-plot")) {
    Plotly.relayout(element, { font, modebar, ...Object.fromEntries(lines) });
  }
});

export function drawAll() {
  for (const element of document.querySelectorAll("[data-chart]")) {
    if (!started.has(element)) draw(element);
    started.add(element);
  }
}

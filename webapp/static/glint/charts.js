// Draws each [data-chart] element in the page's colours, then sends it "chart-drawn".

const CONFIG = { responsive: true, displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["lasso2d", "select2d"] };
const started = new WeakSet();
let loading;

function loadPlotly(src) {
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
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
}

async function draw(element) {
  const [response] = await Promise.all([
    fetch(element.dataset.chart, { headers: { Accept: "application/json" } }),
    loadPlotly(element.dataset.plotly),
  ]);
  const figure = await response.json().catch(() => ({}));
  if (!response.ok) {
    element.textContent = figure.detail ?? "This chart could not be loaded.";
    return;
  }
  await Plotly.newPlot(element, figure.data, themed(figure.layout), CONFIG);
  element.dispatchEvent(new CustomEvent("chart-drawn", { bubbles: true }));
}

export function drawAll() {
  for (const element of document.querySelectorAll("[data-chart]")) {
    if (!started.has(element)) draw(element);
    started.add(element);
  }
}

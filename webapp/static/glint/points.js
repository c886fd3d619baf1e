// A chart's point whose customdata is [page, picture] shows that picture, and opens that page.

const picture = Object.assign(new Image(), { className: "point-picture", alt: "", hidden: true });
const GAP = 14;
document.body.append(picture);

document.addEventListener("chart-drawn", ({ target: chart }) => {
  if (!chart.closest(".paper-figures")) return;
  const hide = () => {
    picture.hidden = true;
    chart.classList.remove("on-point");
  };
  chart.on("plotly_hover", ({ points: [point], event }) => {
    if (!point.customdata) return hide();
    Object.assign(picture, { src: point.customdata[1], hidden: false });
    chart.classList.add("on-point");
    const side = picture.offsetWidth + GAP;
    picture.style.left = `${event.clientX + (event.clientX + side > innerWidth ? -side : GAP)}px`;
    picture.style.top = `${Math.max(0, event.clientY - side)}px`;
  });
  chart.on("plotly_unhover", hide);
  chart.on("plotly_click", ({ points: [point] }) => {
    hide();
    if (point.customdata) location.assign(point.customdata[0]);
  });
});

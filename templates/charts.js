// Draws the charts, those near the screen first. Every figure and label is in
// the chart's JSON already; this file only styles it. Text from the samples
// goes through functions and textContent, never through a template or markup.
"use strict";
(() => {
  const printSize = { width: 300, height: 250 };
  const rootStyle = getComputedStyle(document.documentElement);
  const text = { color: "var(--muted)", fontSize: 11, lineHeight: 14, fontFamily: getComputedStyle(document.body).fontFamily };

  function styleAxis(axis, ticks) {
    const labels = new Map(ticks.map((tick) => [tick.Value, tick.Label]));
    const customValues = [...labels.keys()];
    axis.axisLabel = { ...text, customValues, formatter: (value) => labels.get(value) };
    axis.axisTick = { show: false, customValues };
    axis.axisLine = { show: false, onZero: false };
    axis.splitLine = { lineStyle: { color: "var(--grid)" } };
  }

  function styleSeries(series) {
    const outline = series.symbol?.startsWith("--") && rootStyle.getPropertyValue(series.symbol);
    if (outline) series.symbol = `path://${outline.match(/["'](.*)["']/)[1]}`;
    series.symbolKeepAspect = true;
    series.emphasis = { disabled: true };
    series.silent = !series.data.some((point) => point.name);
    if (series.label) {
      const halo = { backgroundColor: "var(--paper)", padding: [1, 2], distance: 3 };
      Object.assign(series.label, text, halo, { color: "var(--ink)", formatter: (point) => point.name });
      series.z = 5;
    }
  }

  function tooltip(plot, point) {
    const tip = document.createElement("div");
    tip.className = "tip";
    const legend = plot.closest("figure").querySelector(`.legend [value="${point.seriesName}"]`);
    tip.textContent = `${legend?.textContent ?? ""}\n${point.name}`.trim();
    return tip;
  }

  function draw(plot, size) {
    const { option, xTicks, yTicks } = JSON.parse(plot.closest("figure").querySelector("script").textContent);
    styleAxis(option.xAxis[0], xTicks);
    styleAxis(option.yAxis[0], yTicks);
    option.series.forEach(styleSeries);
    option.tooltip = {
      formatter: (point) => tooltip(plot, point), confine: true, transitionDuration: 0,
      backgroundColor: "var(--paper)", borderColor: "var(--muted)", textStyle: { color: "var(--ink)" },
    };
    const chart = echarts.init(plot, null, { renderer: "svg", ...size });
    chart.setOption(option);
    for (const button of plot.closest("figure").querySelectorAll(".legend button")) {
      button.addEventListener("click", () => {
        button.ariaPressed = String(button.ariaPressed === "false");
        chart.dispatchAction({ type: "legendToggleSelect", name: button.value });
      });
    }
    return chart;
  }

  // The viewBox lets the drawing scale to the width of the paper.
  function fit(plot, size) {
    const chart = echarts.getInstanceByDom(plot) ?? draw(plot, size);
    if (chart.getWidth() !== size.width || chart.getHeight() !== size.height) chart.resize(size);
    chart.getZr().flush(); // printing does not wait for the next frame
    plot.querySelector("svg").setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  }

  const printing = matchMedia("print");
  function fitScreen(plot) {
    if (plot.clientWidth > 0 && !printing.matches) fit(plot, { width: plot.clientWidth, height: plot.clientHeight });
  }

  const resized = new ResizeObserver((entries) => entries.forEach((entry) => fitScreen(entry.target)));
  const near = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) resized.observe(entry.target);
  }, { rootMargin: "600px" });
  const plotsIn = (root) => [...root.querySelectorAll(".plot")];
  const watch = (root) => plotsIn(root).forEach((plot) => near.observe(plot));
  watch(document);
  addEventListener("sectionadded", (event) => watch(event.target));

  const unfolded = () => plotsIn(document).filter((plot) => !plot.closest("details:not([open])"));
  // A picture of the whole page never scrolls, so the rest follow unasked, one at a time.
  function drawRest([plot, ...rest]) {
    if (!plot) return;
    fitScreen(plot);
    setTimeout(drawRest, 0, rest);
  }
  addEventListener("load", () => setTimeout(drawRest, 50, unfolded()));
  addEventListener("beforeprint", () => unfolded().forEach((plot) => fit(plot, printSize)));
  addEventListener("afterprint", () => unfolded().forEach(fitScreen));
})();

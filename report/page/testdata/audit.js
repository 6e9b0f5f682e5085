// What the tests ask of a page in the browser. Each audit returns its faults as text.
window.audit = {
  // Draws every chart that is not folded away, as printing and then returning to the screen does.
  drawAll(events = ["beforeprint", "afterprint"]) {
    for (const name of events) dispatchEvent(new Event(name));
  },

  async until(test) {
    while (!test()) await new Promise((done) => setTimeout(done, 20));
  },

  // Scrolls to each open chart until it is drawn, as a reader would.
  async drawOnScreen() {
    for (const plot of document.querySelectorAll(".plot:not(details:not([open]) *)")) {
      plot.scrollIntoView();
      await audit.until(() => plot.querySelector("svg path"));
    }
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  },

  // Notes each chart that reaches past its viewBox as the browser takes the page to print it.
  watchPrinting() {
    addEventListener("beforeprint", () => {
      const cut = [...document.querySelectorAll(".plot svg")].filter((svg) => {
        const right = Math.max(...[...svg.querySelectorAll("path")].map((path) => (path.hasAttribute("transform") ? 0 : path.getBBox().x + path.getBBox().width)));
        return right > svg.viewBox.baseVal.width + 1;
      });
      document.body.dataset.printFaults = JSON.stringify(cut.map((svg) => `cut on paper: ${svg.closest("figure").querySelector("figcaption").textContent}`));
    });
  },

  printFaults: () => JSON.parse(document.body.dataset.printFaults ?? '["the page was never told of printing"]'),

  firstScreen() {
    const below = new Set(this.textBoxes().filter((box) => box.bottom > innerHeight).map((box) => box.node));
    const nodes = [...new Set(this.textBoxes().map((box) => box.node))].filter((node) => !below.has(node));
    return nodes.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1)).map((node) => node.data).join("\n");
  },

  unfold() {
    for (const more of document.querySelectorAll('.more[aria-expanded="false"]')) more.click();
    for (const details of document.querySelectorAll("details")) details.open = true;
  },

  // All that the page says, whichever charts have been drawn so far.
  contents() {
    const sections = [...document.querySelectorAll("section")].map((section) => section.cloneNode(true));
    for (const section of sections) for (const plot of section.querySelectorAll(".plot")) plot.remove();
    return [document.querySelector("nav").outerHTML, ...sections.map((section) => section.outerHTML)];
  },

  // Each line of visible text, cut to the height of its small letters.
  textBoxes() {
    const boxes = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (walker.nextNode()) {
      const node = walker.currentNode, owner = node.parentElement;
      if (!node.data.trim() || !owner.checkVisibility() || owner.closest("select, #answer > h2")) continue;
      range.selectNode(node);
      const rects = [...range.getClientRects()].filter((r) => r.width > 0);
      const lines = new Set(rects.map((r) => Math.round(r.top))).size;
      // A chart's table of numbers may scroll sideways on a screen.
      const scroller = matchMedia("screen").matches && owner.closest("figure .scroll");
      for (const { left, right, top, bottom, height } of rects) {
        if (scroller && right > scroller.getBoundingClientRect().right) continue;
        boxes.push({ node, owner, lines, left, right, top: top + height / 5, bottom: bottom - height / 5 });
      }
    }
    return boxes.sort((a, b) => a.top - b.top);
  },

  labels() {
    const faults = new Set();
    const name = (box) => `"${box.node.data.slice(0, 40)}" in #${box.owner.closest("[id]:not(svg *)")?.id}`;
    const root = document.documentElement;
    if (root.scrollWidth > root.clientWidth) faults.add("the page scrolls sideways");
    for (const table of document.querySelectorAll(".scroll:not(figure *)")) {
      if (table.checkVisibility() && table.scrollWidth > table.clientWidth + 1) faults.add(`a table in #${table.closest("[id]").id} is too wide`);
    }
    const boxes = this.textBoxes();
    boxes.forEach((box, i) => {
      const frame = box.owner.closest("svg, .part, td, th, figure, body").getBoundingClientRect();
      if (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1) {
        faults.add(`${name(box)} is clipped`);
      }
      // Only a word too long for any column may take several lines.
      const mostLines = box.node.data.split(/[\s-]/).reduce((sum, word) => sum + (word.length > 20 ? word.length / 6 : 1), 0);
      if (box.lines > mostLines) faults.add(`${name(box)} breaks within a word`);
      for (let j = i + 1; j < boxes.length && boxes[j].top < box.bottom; j++) {
        const other = boxes[j];
        if (other.node !== box.node && Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1) {
          faults.add(`${name(box)} overlaps ${name(other)}`);
        }
      }
    });
    return [...faults];
  },

  // Every point of every chart lies within its drawing, and every curve and tick is there.
  charts() {
    const faults = [];
    for (const plot of document.querySelectorAll(".plot")) {
      if (!plot.checkVisibility()) continue;
      const figure = plot.closest("figure"), chart = echarts.getInstanceByDom(plot);
      const fault = (text) => faults.push(`${figure.querySelector("figcaption").textContent}: ${text}`);
      if (!chart) { fault("not drawn"); continue; }
      const { option, xTicks, yTicks } = JSON.parse(figure.querySelector("script").textContent);
      const texts = [...plot.querySelectorAll("text")].map((text) => text.textContent);
      if (xTicks.length < 1 || yTicks.length < 2) fault("too few ticks");
      for (const tick of [...xTicks, ...yTicks]) if (!texts.includes(tick.Label.split("\n")[0])) fault(`no tick ${tick.Label}`);
      if (/NaN|undefined/.test(plot.innerHTML)) fault("NaN in the drawing");
      for (const series of option.series) {
        const points = series.data.filter((point) => point.value);
        const colour = series.itemStyle?.borderColor ?? series.itemStyle?.color ?? series.areaStyle.color;
        const shapes = plot.querySelectorAll(`path[fill="${colour}"], path[stroke="${colour}"]`).length;
        if (points.length === 0 || shapes < (series.symbol === "none" || series.label ? 1 : points.length)) fault(`${series.name} is missing`);
        if (points.some((point) => !chart.containPixel("grid", chart.convertToPixel("grid", point.value)))) fault(`${series.name} leaves the axes`);
      }
    }
    for (const marks of document.querySelectorAll(".marks")) {
      const shapes = [...marks.children];
      if (marks.checkVisibility() && !shapes.every((mark) => parseFloat(mark.style.left) >= 0 && mark.offsetHeight > 0)) faults.push(`a mark is missing in #${marks.closest("[id]").id}`);
    }
    for (const link of document.querySelectorAll('a[href^="#"]')) {
      if (document.querySelectorAll(link.hash).length !== 1) faults.push(`${link.hash} does not name one thing`);
    }
    return faults;
  },

  async accessibility() {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => `${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`);
  },

  // Shows the tooltip of one point of each curve that has them, and returns their texts.
  tooltips() {
    const texts = [];
    for (const plot of document.querySelectorAll(".plot")) {
      const chart = echarts.getInstanceByDom(plot);
      chart?.getOption().series.forEach((series, seriesIndex) => {
        if (!series.data[0]?.name) return;
        chart.dispatchAction({ type: "showTip", seriesIndex, dataIndex: 0 });
        texts.push(plot.querySelector(".tip").textContent);
      });
    }
    return texts;
  },

  async chooseFrame(size, rate) {
    const form = document.getElementById("frame-switch");
    const switched = new Promise((resolve) => new MutationObserver(resolve).observe(document.querySelector("main"), { childList: true }));
    form.elements.frame.value = size;
    form.elements.fps.value = rate;
    form.dispatchEvent(new Event("change"));
    await switched;
  },
};

// Sorts tables, and shows the sections that were written for the chosen frame.
"use strict";
(() => {
  document.documentElement.classList.add("scripted");
  // A chart's numbers stand in for it only where it cannot be drawn.
  for (const numbers of document.querySelectorAll("figure details")) numbers.open = false;

  function addSortButtons() {
    for (const title of document.querySelectorAll(".sortable thead th:not(.track) > span")) {
      const button = document.createElement("button");
      button.textContent = title.textContent;
      button.addEventListener("click", () => sortBy(button.parentElement));
      title.replaceWith(button);
    }
  }

  // A figure sorts by its data-sort. One that has none is unknown, and goes last either way.
  function sortBy(head) {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of head.parentElement.cells) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = head.closest("table").tBodies[0];
    const cells = [...body.rows].map((row) => row.cells[head.cellIndex]);
    const isUnknown = (cell) => !("sort" in cell.dataset);
    const byFigure = (a, b) => isUnknown(a) - isUnknown(b) || sign * (a.dataset.sort - b.dataset.sort) || 0;
    const byText = (a, b) => sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    cells.sort(cells.every(isUnknown) ? byText : byFigure);
    body.append(...cells.map((cell) => cell.parentElement));
  }

  addSortButtons();

  // The versions are gzipped JSON: each section's markup, and the frames that it is for.
  async function unpackVersions() {
    const packed = JSON.parse(document.getElementById("frame-versions").textContent);
    const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  const form = document.getElementById("frame-switch");
  let versions;
  form?.addEventListener("change", async () => {
    const all = await (versions ??= unpackVersions());
    const chosen = `${form.elements.size.value}@${form.elements.rate.value}`;
    for (const version of all.filter(({ frames }) => frames.includes(chosen))) {
      document.getElementById(version.id).outerHTML = version.markup;
    }
    addSortButtons();
  });
})();

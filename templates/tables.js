// Sorts and folds tables. A section that frames.js adds later announces itself with "sectionadded".
"use strict";
(() => {
  document.documentElement.classList.add("scripted");

  // A table shows its first rows in whatever order they stand, so it folds anew after each sort.
  function fold(table) {
    const more = table.nextElementSibling;
    const shown = more?.ariaExpanded === "false" ? table.dataset.shown : Infinity;
    [...table.tBodies[0].rows].forEach((row, i) => (row.hidden = i >= shown));
  }

  // A figure sorts by its data-sort. One that has none is unknown, and goes last either way.
  function sortBy(head) {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of head.parentElement.cells) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const table = head.closest("table"), body = table.tBodies[0];
    const cells = [...body.rows].map((row) => row.cells[head.cellIndex]);
    const isUnknown = (cell) => !("sort" in cell.dataset);
    const byFigure = (a, b) => isUnknown(a) - isUnknown(b) || sign * (a.dataset.sort - b.dataset.sort) || 0;
    const byText = (a, b) => sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    cells.sort(cells.every(isUnknown) ? byText : byFigure);
    body.append(...cells.map((cell) => cell.parentElement));
    fold(table);
  }

  function prepare(root) {
    // A chart's numbers stand in for it only where it cannot be drawn.
    for (const numbers of root.querySelectorAll("figure details")) numbers.open = false;
    for (const title of root.querySelectorAll(":is(.list, .dense) thead th:not(.track) > span")) {
      const button = document.createElement("button");
      button.textContent = title.textContent;
      button.addEventListener("click", () => sortBy(button.parentElement));
      title.replaceWith(button);
    }
    for (const more of root.querySelectorAll(".more")) {
      fold(more.previousElementSibling);
      more.addEventListener("click", () => {
        more.ariaExpanded = String(more.ariaExpanded === "false");
        fold(more.previousElementSibling);
      });
    }
  }

  prepare(document);
  addEventListener("sectionadded", (event) => prepare(event.target));
})();

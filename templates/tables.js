// Sorts tables, and shows the sections that were written for the chosen frame.
"use strict";
(() => {
  document.documentElement.classList.add("scripted");

  function addSortButtons(root) {
    for (const title of root.querySelectorAll(".sortable thead th:not(.track) > span")) {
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

  addSortButtons(document);

  const form = document.getElementById("frame-switch");
  form?.addEventListener("change", () => {
    const chosen = `${form.elements.size.value}@${form.elements.rate.value}`;
    for (const version of document.querySelectorAll(`template[data-frames~="${chosen}"]`)) {
      const section = version.content.firstElementChild.cloneNode(true);
      addSortButtons(section);
      document.getElementById(section.id).replaceWith(section);
    }
  });
})();

// Sorts a table by the column whose title is pressed, and unfolds what a link points at.
"use strict";

function keyOf(cell) {
  return "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent.trim();
}

// Empty cells stay last.
function sortBy(table, title) {
  const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of title.parentNode.cells) other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = Array.from(table.tBodies[0].rows, row => [keyOf(row.cells[title.cellIndex]), row]);
  rows.sort(([a], [b]) => {
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (typeof a === "number" ? a - b : a.localeCompare(b, "en", {numeric: true}));
  });
  for (const [, row] of rows) table.tBodies[0].append(row);
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const title of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...title.childNodes);
    button.addEventListener("click", () => sortBy(table, title));
    title.append(button);
  }
}

function unfold(hash) {
  let fold = document.getElementById(hash.slice(1));
  for (; fold; fold = fold.parentElement) if (fold.tagName === "DETAILS") fold.open = true;
}

for (const link of document.links) link.addEventListener("click", () => unfold(link.hash));
unfold(location.hash);

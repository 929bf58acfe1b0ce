// A click on a heading sorts by its column, and a second click reverses that.
function compare(first, second) {
  const [a, b] = [first, second].map((text) => parseFloat(text.replaceAll(",", "")));
  if (Number.isNaN(a) && Number.isNaN(b)) return first.localeCompare(second);
  return Number.isNaN(a) ? -1 : Number.isNaN(b) ? 1 : a - b;
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const text = (row) => row.cells[heading.cellIndex].textContent;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort((a, b) => sign * compare(text(a), text(b))));
  });
}

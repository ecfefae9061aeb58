const body = document.querySelector(".learners tbody");
const headings = [...document.querySelectorAll(".learners thead th")];
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const number = (row) => (isNaN(parseFloat(text(row))) ? -Number.MAX_VALUE : parseFloat(text(row)));
  const compare = heading.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : (a, b) => collator.compare(text(a), text(b));
  body.append(...[...body.rows].sort((a, b) => sign * compare(a, b)));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

for (const heading of headings) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

const choice = document.querySelector("#section");
if (choice) {
  const narrow = () => {
    for (const row of body.rows) row.hidden = choice.selectedIndex > 0 && row.dataset.section !== choice.value;
  };
  choice.parentElement.hidden = false;
  choice.addEventListener("change", narrow);
  addEventListener("pageshow", narrow); // Going back restores the choice, with no event of its own.
}

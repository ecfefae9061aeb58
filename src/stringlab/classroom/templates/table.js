const body = document.querySelector(".learners tbody");
const headings = [...document.querySelectorAll(".learners thead th")];
const choice = document.querySelector("#section");
const collator = new Intl.Collator(undefined, { numeric: true });

// The sorts so far, oldest first, as [column, sign]. Earlier ones settle the ties of later ones.
let sorts = history.state?.sorts ?? [];

function sortBy(column, sign) {
  const heading = headings[column];
  const text = (row) => row.cells[column].textContent.trim();
  const number = (row) => (isNaN(parseFloat(text(row))) ? -Number.MAX_VALUE : parseFloat(text(row)));
  const compare = heading.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : (a, b) => collator.compare(text(a), text(b));
  body.append(...[...body.rows].sort((a, b) => sign * compare(a, b)));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

// Kept with this entry of the history, so that Back and Reload bring the order back.
function remember() {
  history.replaceState({ sorts }, "");
}

for (const [column, heading] of headings.entries()) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    sortBy(column, sign);
    sorts = [...sorts.filter(([other]) => other !== column), [column, sign]];
    remember();
  });
  heading.append(button);
}
for (const [column, sign] of sorts) {
  if (column < headings.length) sortBy(column, sign); // A later run may have fewer columns.
}
addEventListener("hashchange", remember); // A link within the page makes a new entry.

if (choice) {
  const narrow = () => {
    const section = String(choice.selectedIndex);
    for (const row of body.rows) row.hidden = section !== "0" && !row.dataset.sections.split(" ").includes(section);
  };
  choice.parentElement.hidden = false;
  choice.addEventListener("change", narrow);
  addEventListener("pageshow", narrow); // Going back restores the choice, with no event of its own.
}

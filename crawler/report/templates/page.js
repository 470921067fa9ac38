"use strict";
// Search, sorting and folding. Without this script every row shows.
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

for (const list of document.querySelectorAll(".list")) {
  const body = list.querySelector("tbody");
  const search = list.querySelector("input");
  const more = list.querySelector(".more");
  const status = list.querySelector("output");
  const headings = [...list.querySelectorAll("th")];
  const rows = [...body.rows];
  const words = new Map();
  let limit = Number(list.dataset.folded);

  // An address is found as it is shown, and as it is pasted.
  const textOf = (row) => {
    if (!words.has(row)) {
      const shown = [...row.cells].map((cell) => cell.textContent);
      const targets = [...row.querySelectorAll("a")].map((link) => link.getAttribute("href"));
      words.set(row, [...shown, ...targets].join(" ").toLowerCase());
    }
    return words.get(row);
  };

  const show = () => {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    let found = 0;
    for (const row of rows) {
      row.hidden = !terms.every((term) => textOf(row).includes(term)) || ++found > limit;
    }
    const shown = Math.min(found, limit);
    more.hidden = found <= limit;
    status.textContent = shown === rows.length ? "" : status.dataset.text
      .replace("{shown}", shown.toLocaleString())
      .replace("{total}", rows.length.toLocaleString());
  };

  const sortBy = (heading, column) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const key = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
    const compare = (a, b) => (a && b && Number(a) - Number(b)) || collator.compare(a, b);
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows.sort((a, b) => sign * compare(key(a), key(b)));
    body.append(...rows);
    show();
  };

  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => sortBy(heading, column));
  });
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit = Infinity;
    show();
  });
  search.hidden = rows.length < 2;
  show();
}

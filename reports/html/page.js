"use strict";

const FIRST_ROWS = 25;
const FEWEST_TO_SEARCH = 16;
const collator = new Intl.Collator(undefined, { numeric: true });
const viewOfTable = new Map();

function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Makes one table sortable and searchable, and shows a long one a part at a time.
class TableView {
  constructor(table) {
    this.table = table;
    this.headers = [...table.tHead.rows[0].cells];
    this.rows = [...table.tBodies[0].rows];
    this.scope = new Map(); // Column name to the text that a drill-down asked for.
    this.showsAll = false;
    this.addTools();
    this.headers.forEach((header, column) => {
      header.tabIndex = 0;
      header.onclick = () => this.sortBy(column);
      header.onkeydown = (event) => event.key === "Enter" && this.sortBy(column);
      if (header.dataset.details) this.addLinks(column);
    });
    this.refresh();
  }

  addTools() {
    this.search = create("input", { type: "search", placeholder: "Search", oninput: () => this.refresh() });
    this.search.hidden = this.rows.length < FEWEST_TO_SEARCH;
    this.scopeButton = create("button", { className: "scope", onclick: () => this.narrowTo(new Map()) });
    this.count = create("span", { className: "count" });
    this.more = create("button", { className: "more", textContent: "Show all" });
    this.more.onclick = () => {
      this.showsAll = true;
      this.refresh();
    };
    this.tools = create("div", { className: "tools" });
    this.tools.append(this.search, this.scopeButton, this.count, this.more);
    this.table.parentElement.before(this.tools);
  }

  addLinks(column) {
    const section = document.getElementById(this.headers[column].dataset.details);
    const target = section?.querySelector("table");
    if (!target) return;
    for (const row of this.rows) {
      const link = create("a", { href: `#${section.id}`, textContent: row.cells[column].textContent });
      link.onclick = () => viewOfTable.get(target).narrowTo(this.keysOf(row, column));
      row.cells[column].replaceChildren(link);
    }
  }

  // The texts that name a row, up to and including a column.
  keysOf(row, lastColumn) {
    const keys = this.headers.slice(0, lastColumn + 1).filter((header) => !header.classList.contains("number"));
    return new Map(keys.map((header) => [header.dataset.name, row.cells[header.cellIndex].textContent]));
  }

  columnOf(name) {
    return this.headers.findIndex((header) => header.dataset.name === name);
  }

  narrowTo(scope) {
    this.scope = new Map([...scope].filter(([name]) => this.columnOf(name) >= 0));
    this.search.value = "";
    this.refresh();
  }

  sortBy(column) {
    const header = this.headers[column];
    const isNumber = header.classList.contains("number");
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : isNumber;
    for (const other of this.headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");

    const isUnknown = (cell) => cell.classList.contains("unknown") || cell.textContent === "";
    const compare = isNumber
      ? (a, b) => a.dataset.value - b.dataset.value
      : (a, b) => collator.compare(a.textContent, b.textContent);
    this.rows.sort((first, second) => {
      const [a, b] = [first.cells[column], second.cells[column]];
      // Unknown values go last in either direction.
      if (isUnknown(a) || isUnknown(b)) return isUnknown(a) - isUnknown(b);
      return descending ? compare(b, a) : compare(a, b);
    });
    const body = this.table.tBodies[0];
    body.replaceChildren();
    for (const row of this.rows) body.append(row);
    this.refresh();
  }

  refresh() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const scope = [...this.scope].map(([name, text]) => [this.columnOf(name), text]);
    const holds = (row, word) => [...row.cells].some((cell) => cell.textContent.toLowerCase().includes(word));
    let matching = 0;
    let shown = 0;
    for (const row of this.rows) {
      const matches =
        scope.every(([column, text]) => row.cells[column].textContent === text) &&
        words.every((word) => holds(row, word));
      matching += matches;
      row.hidden = !matches || (!this.showsAll && matching > FIRST_ROWS);
      shown += !row.hidden;
    }
    this.count.textContent = `${shown.toLocaleString("en")} of ${this.rows.length.toLocaleString("en")} rows`;
    this.more.hidden = shown === matching;
    this.scopeButton.hidden = scope.length === 0;
    this.scopeButton.textContent = `${[...this.scope.values()].join(" / ")} ✕`;
    this.tools.hidden = this.search.hidden && this.scopeButton.hidden;
    // The total is of every row, so it would mislead under a selection.
    if (this.table.tFoot) this.table.tFoot.hidden = matching < this.rows.length;
  }
}

for (const table of document.querySelectorAll("table")) viewOfTable.set(table, new TableView(table));

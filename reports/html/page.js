"use strict";

const FIRST_ROWS = 25;
const FEWEST_TO_SEARCH = 16;
const FILTERS = ["cluster", "partition"];
const DRILLED_BY = ["department", "account", "user"];
const collator = new Intl.Collator(undefined, { numeric: true });

function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// The address holds the view: `#findings?account=NAME&user=NAME`. Its scope maps columns to the texts that rows must have.
function readAddress() {
  const [section, ...query] = location.hash.slice(1).split("?");
  return { section, scope: new Map(new URLSearchParams(query.join("?"))) };
}

function addressOf(section, scope) {
  return `#${section}${scope.size > 0 ? "?" : ""}${new URLSearchParams([...scope])}`;
}

// Makes one table sortable and searchable, and shows a long one a part at a time.
class TableView {
  constructor(table) {
    this.table = table;
    this.headers = [...table.tHead.rows[0].cells];
    this.rows = [...table.tBodies[0].rows];
    this.links = [];
    this.showsAll = false;
    this.addTools();
    this.headers.forEach((header, column) => {
      header.replaceChildren(create("button", { textContent: header.textContent }));
      header.onclick = () => this.sortBy(column);
      if (document.getElementById(header.dataset.details)) this.addLinks(column);
    });
    table.classList.toggle("cards", this.headers.length > 4);
    for (const row of table.tFoot?.rows ?? []) this.label(row);
  }

  addTools() {
    this.search = create("input", { type: "search", placeholder: "Search", ariaLabel: "Search this table" });
    this.search.oninput = () => this.refresh();
    this.search.hidden = this.rows.length < FEWEST_TO_SEARCH;
    this.count = create("span", { className: "count" });
    this.remark = create("span");
    this.more = create("button", { className: "more", textContent: "Show all" });
    this.more.onclick = () => {
      this.showsAll = true;
      this.refresh();
      this.search.focus();
    };
    this.tools = create("div", { className: "tools" });
    this.tools.append(this.search, this.count, this.more, this.remark);
    this.table.parentElement.before(this.tools);
  }

  addLinks(column) {
    const names = DRILLED_BY.filter((name) => this.columnOf(name) >= 0 && this.columnOf(name) <= column);
    for (const row of this.rows) {
      const cell = row.cells[column];
      if (!cell.textContent) continue;
      const link = create("a", { textContent: cell.textContent });
      const keys = names.map((name) => [name, row.cells[this.columnOf(name)].textContent]);
      this.links.push({ link, section: this.headers[column].dataset.details, keys });
      cell.replaceChildren(link);
    }
  }

  // For the style of a phone.
  label(row) {
    for (const cell of row.cells) cell.dataset.title ??= this.headers[cell.cellIndex].textContent;
  }

  columnOf(name) {
    return this.headers.findIndex((header) => header.dataset.name === name);
  }

  textsIn(name) {
    const column = this.columnOf(name);
    return column < 0 ? [] : this.rows.map((row) => row.cells[column].textContent);
  }

  narrowTo(scope) {
    this.scope = [...scope].filter(([name]) => this.columnOf(name) >= 0);
    const lacking = [...scope.keys()].filter((name) => this.columnOf(name) < 0);
    this.remark.textContent = [
      this.scope.length > 0 ? `Only ${this.scope.map(([, text]) => text).join(" / ")}.` : "",
      lacking.length > 0 ? `Not divided by ${lacking.join(" or ")}.` : "",
    ].join(" ").trim();
    const filters = [...scope].filter(([name]) => FILTERS.includes(name));
    for (const { link, section, keys } of this.links) link.href = addressOf(section, new Map([...filters, ...keys]));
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
    const scope = this.scope.map(([name, text]) => [this.columnOf(name), text]);
    const holds = (row, word) => [...row.cells].some((cell) => cell.textContent.toLowerCase().includes(word));
    let matching = 0;
    let shown = 0;
    for (const row of this.rows) {
      row.hidden = !(
        scope.every(([column, text]) => row.cells[column].textContent === text) &&
        words.every((word) => holds(row, word))
      );
      matching += !row.hidden;
      // Later rows are still printed.
      if (row.classList.toggle("later", !this.showsAll && matching > FIRST_ROWS) || row.hidden) continue;
      this.label(row);
      ++shown;
    }
    this.count.textContent = `${shown.toLocaleString("en")} of ${this.rows.length.toLocaleString("en")} rows`;
    this.more.hidden = shown === matching;
    this.tools.hidden = this.search.hidden && !this.remark.textContent;
    // The total is of every row, so it would mislead under a selection.
    if (this.table.tFoot) this.table.tFoot.hidden = matching < this.rows.length;
  }

  // One that scrolls must be within reach of the keyboard.
  fitFrame() {
    const frame = this.table.parentElement;
    if (frame.scrollWidth > frame.clientWidth) frame.tabIndex = 0;
  }
}

// The links to the sections, the filters, and the way out of a drill-down.
class Menu {
  constructor(nav, views) {
    this.links = [...nav.querySelectorAll("a")].map((link) => ({ link, section: link.hash.slice(1) }));
    this.selects = new Map();
    for (const name of FILTERS) {
      const texts = [...new Set(views.flatMap((view) => view.textsIn(name)))].filter(Boolean).sort(collator.compare);
      if (texts.length < 2) continue;
      const select = create("select", { name, ariaLabel: `Filter by ${name}` });
      select.append(new Option(`All ${name}s`, ""), ...texts.map((text) => new Option(text, text)));
      select.onchange = () => Menu.change([[name, select.value]]);
      this.selects.set(name, nav.appendChild(select));
    }
    this.wayOut = nav.appendChild(create("button", { className: "scope", title: "Show everyone again" }));
    this.wayOut.onclick = () => Menu.change(DRILLED_BY.map((name) => [name, ""]));
  }

  static change(entries) {
    const { section, scope } = readAddress();
    location.hash = addressOf(section, new Map([...new Map([...scope, ...entries])].filter(([, text]) => text)));
  }

  show(scope) {
    for (const { link, section } of this.links) link.href = addressOf(section, scope);
    for (const [name, select] of this.selects) select.value = scope.get(name) ?? "";
    const drilled = DRILLED_BY.filter((name) => scope.has(name));
    this.wayOut.hidden = drilled.length === 0;
    this.wayOut.textContent = `${drilled.map((name) => scope.get(name)).join(" / ")} ✕`;
  }
}

const views = [...document.querySelectorAll("table")].map((table) => new TableView(table));
const nav = document.querySelector("nav");
const menu = nav && new Menu(nav, views);

function showAddress() {
  const { section, scope } = readAddress();
  for (const view of views) view.narrowTo(scope);
  menu?.show(scope);
  const target = document.getElementById(section);
  if (!target) return;
  const isCovered = nav && getComputedStyle(nav).position === "sticky";
  document.documentElement.style.scrollPaddingTop = `${isCovered ? nav.offsetHeight : 0}px`;
  target.scrollIntoView();
  // Tab goes on from there, unless a filter is being chosen.
  if (document.activeElement.tagName === "SELECT") return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("hashchange", showAddress);
showAddress();
for (const view of views) view.fitFrame();

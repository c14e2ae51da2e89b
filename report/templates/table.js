// Only the rows in view become elements, so 19,000 targets sort and filter at once.
const ROWS_AT_ONCE = 100;
const PAPER_ADDRESS = /^https:\/\/((pubmed|pmc)\.ncbi\.nlm\.nih\.gov|doi\.org)\//;
// A match is whole words between `**`, or goes on from the match before it. Other asterisks are text.
const MARKED = /(?:(?<=\*\*)\*\*|\*\*(?=[\p{L}\p{N}∆]))((?:[^*]|\*(?!\*))*[\p{L}\p{N}\p{M}∆])\*\*/u;
const STYLED_COLUMNS = ["target", "key_phrase", "via", "date", "title", "passage"];
const GROUPS = { key_phrase: "All key phrases", year: "All years" };
const byText = new Intl.Collator("en", { numeric: true }).compare;
const markedText = (text) => text.split(MARKED).map((piece, n) => (n % 2 ? make("mark", {}, piece) : piece));

function cellContent(data, column, place) {
  const text = column.texts[place];
  const cited = (name) => (data.named.get(name)?.shown === "cited" ? data.named.get(name).texts[place] : "");
  if (column.name === "id" && PAPER_ADDRESS.test(cited("url"))) return [outsideLink(cited("url"), text)];
  if (column.name === "title") {
    return [text, make("p", { className: "about" }, ["author", "journal", "doi"].map(cited).filter(Boolean).join(" · "))];
  }
  if (column.name === "via" && data.named.has("via_shares") && data.paths?.[place].length) {
    return [data.paths[place].map((at, position) => `${data.between[at]} (${shareOf(data, place, position)})`).join("; ")];
  }
  if (column.name === "known") return [text === "yes" ? text : ""];
  if (column.name.endsWith("_count") && column.number && /^\d+$/.test(text)) return [number(+text)];
  if (column.name === (data.command === "evidence" ? "label" : "relation")) return [relationCell(data, column, place)];
  return column.name === "passage" ? markedText(text) : [text];
}

function cell(tag, column, ...children) {
  const className = column.number ? "number" : STYLED_COLUMNS.includes(column.name) ? column.name : "";
  return make(tag, { className }, ...children);
}

// Brings a section of `section.html` to life. `name` tells it from the page's other sections.
function setUpTable(section, name, server) {
  const find = (selector) => section.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  data.named = new Map(data.columns.map((column) => [column.name, column]));
  const columns = data.columns.filter((column) => column.shown === "table");
  const targets = data.named.get("target")?.texts;
  const weak = new Set(data.weak);
  const words = data.columns.filter((column) => !column.number || column.name === "year");
  const searched = Array.from({ length: data.size }, (_, at) => words.map((each) => each.texts[at]).join("\n").toLowerCase());
  // Where the paper's list is longer than ours, our side of the last rows is empty.
  const all = [...searched.keys()].filter((place) => data.command !== "reproduce" || targets?.[place] !== "");
  const [body, filter, more] = [".result > tbody", ".tools input", ".more.rows"].map(find);
  const choices = [];
  let found, shown;

  function row(place) {
    const cells = columns.map((column) => cell("td", column, ...cellContent(data, column, place)));
    const element = make("tr", { className: "row" }, ...cells);
    element.classList.toggle("known", data.named.get("known")?.texts[place] === "yes");
    element.classList.toggle("weak", weak.has(place));
    if (!data.counted) return element;
    const button = make("button", { ariaExpanded: "false" }, targets[place]);
    const status = data.command === "discover" ? "no path" : data.named.get("status")?.texts[place] || "not significant";
    element.querySelector(".target").replaceChildren(button, weak.has(place) ? make("small", {}, status) : "");
    element.onclick = () => {
      const open = button.ariaExpanded === "false";
      button.ariaExpanded = String(open);
      if (!open) return element.nextSibling.remove();
      const content = make("div", {}, ...openedRow(data, place, server));
      element.after(make("tr", { className: "opened" }, make("td", { colSpan: columns.length }, content)));
    };
    return element;
  }

  function showMore() {
    const rows = found.slice(shown, (shown += ROWS_AT_ONCE)).map(row);
    body.append(...rows);
    more.hidden = shown >= found.length;
    more.textContent = `Show more (${number(found.length - shown)} left)`;
    return rows;
  }

  function show() {
    const text = filter.value.toLowerCase().trim();
    const wanted = text.split(/\s+/);
    const isChosen = (place) => choices.every(([select, texts]) => !select.value || texts[place] === select.value);
    found = all.filter((place) => isChosen(place) && wanted.every((word) => searched[place].includes(word)));
    const isExact = (place) => targets[place].toLowerCase() === text;
    if (text && targets) found.sort((a, b) => isExact(b) - isExact(a));
    const part = found.length < all.length ? number(found.length) + " of " : "";
    find(".shown").textContent = `${part}${number(all.length)} ${all.length === 1 ? "row" : "rows"}`;
    shown = 0;
    body.replaceChildren();
    showMore();
  }

  function sort(column, heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.children) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const { order, texts } = column;
    const compare = order ? (a, b) => order[a] - order[b] : (a, b) => byText(texts[a], texts[b]);
    all.sort((a, b) => !texts[a] - !texts[b] || sign * compare(a, b) || a - b);
    show();
  }

  function choose(select, texts) {
    filter.after(select);
    choices.push([select, texts]);
    remembered(select, `${select.ariaLabel} ${name}`, show);
    return show;
  }

  for (const column of columns) {
    const heading = cell("th", column, make("button", { title: column.meaning }, column.label));
    heading.onclick = () => sort(column, heading);
    find(".result > thead tr").append(heading);
    if (data.counted && Object.hasOwn(GROUPS, column.name)) {
      const options = [...new Set(column.texts)].sort(byText).map((text) => make("option", { value: text }, text));
      const select = make("select", { ariaLabel: column.label }, make("option", { value: "" }, GROUPS[column.name]), ...options);
      choose(select, column.texts);
    }
  }
  setUpRelations(data, server, choose);
  remembered(filter, `filter ${name}`, show);
  more.onclick = () => showMore()[0].querySelector("button, a")?.focus();
  show();
}

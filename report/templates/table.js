// Only the rows in view become elements, so 19,000 targets sort and filter at once.
const ROWS_AT_ONCE = 100;
const PAPER_ADDRESS = /^https:\/\/((pubmed|pmc)\.ncbi\.nlm\.nih\.gov|doi\.org)\//;
// A match is whole words between `**`, or goes on from the match before it. Other asterisks are text.
const MARKED = /(?:(?<=\*\*)\*\*|\*\*(?=[\p{L}\p{N}∆]))((?:[^*]|\*(?!\*))*[\p{L}\p{N}\p{M}∆])\*\*/u;
const STYLED_COLUMNS = ["target", "key_phrase", "via", "date", "title", "passage"];
const GROUPS = { key_phrase: "All key phrases", year: "All years", status: "All rows", borne_out: "Borne out or not" };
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
  if (column === relationColumn(data)) return [relationCell(data, column, place)];
  return column.name === "passage" ? markedText(text) : text ? [text] : [];
}

function cell(tag, column, ...children) {
  const className = column.number ? "number" : STYLED_COLUMNS.includes(column.name) ? column.name : "";
  const element = make(tag, { className }, ...children);
  element.dataset.label = column.label;
  return element;
}

// The menus that filter rows, each with the value that it finds in a row.
function menusOf(data) {
  function menu(column, all, values, valueAt) {
    const options = values.map((value) => make("option", { value }, value));
    const select = make("select", { ariaLabel: column.label, name: column.name }, make("option", { value: "" }, all), ...options);
    return { select, valueAt };
  }
  const groups = data.columns.filter((column) => data.counted && Object.hasOwn(GROUPS, column.name) && column.shown !== "nowhere");
  const menus = groups.map((column) => menu(column, GROUPS[column.name], [...new Set(column.texts)].sort(byText), (at) => column.texts[at]));
  const column = relationColumn(data);
  if (!column) return menus;
  const [all, values] = data.command === "evidence" ? ["All labels", LABELS] : ["All relations", RELATIONS];
  return [...menus, menu(column, all, Object.keys(values), (at) => column.texts[at] || "no verdict")];
}

// Brings a section of `section.html` to life, as `view` says. Returns what shows the view again.
function setUpTable(section, view, server) {
  const find = (selector) => section.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  data.named = new Map(data.columns.map((column) => [column.name, column]));
  data.weak = new Set(data.weak);
  const columns = data.columns.filter((column) => column.shown === "table");
  const targets = data.named.get("target")?.texts;
  const words = data.columns.filter((column) => !column.number || column.name === "year");
  const searched = Array.from({ length: data.size }, (_, at) => words.map((each) => each.texts[at]).join("\n").toLowerCase());
  // Where the paper's list is longer than ours, our side of the last rows is empty.
  const all = [...searched.keys()].filter((place) => data.command !== "reproduce" || targets?.[place] !== "");
  const [body, filter, more, figure] = [".result > tbody", ".tools input", ".more.rows", "figure"].map(find);
  const menus = menusOf(data);
  // A row is known by its terms, since its place changes when a name is unticked.
  const keyColumns = ["target", "key_phrase", "year", ...(data.named.has("path_score") ? ["via"] : [])];
  const keyOf = (place) => keyColumns.flatMap((name) => data.named.get(name)?.texts[place] ?? []).join(" · ");
  const elements = new Map();
  let found, limit, plottedWidth;

  function row(place) {
    const cells = columns.map((column) => cell("td", column, ...cellContent(data, column, place)));
    const element = make("tr", { className: "row" }, ...cells);
    element.classList.toggle("known", data.named.get("known")?.texts[place] === "yes");
    element.classList.toggle("weak", data.weak.has(place));
    if (!data.counted) return element;
    const status = data.command === "discover" ? "no path" : data.named.get("status")?.texts[place] || "not significant";
    const button = make("button", { ariaExpanded: "false" }, targets[place]);
    element.querySelector(".target").replaceChildren(button, data.weak.has(place) ? make("small", {}, status) : "");
    element.onclick = () => setOpen(place, button.ariaExpanded === "false");
    return element;
  }

  function setOpen(place, open) {
    view.set("open", ...view.all("open").filter((key) => key !== keyOf(place)), open && keyOf(place));
    showRows();
    if (data.command === "timeline") plot();
  }

  function goTo(place) {
    if (!found.includes(place)) {
      for (const name of ["filter", ...menus.map(({ select }) => select.name)]) view.set(name);
      show();
    }
    setOpen(place, true);
    const { element } = elements.get(place);
    element.querySelector("button").focus({ preventScroll: true });
    element.scrollIntoView();
  }

  // The first rows, and any later one that is open. Those that are already there stay as they are.
  function showRows() {
    const open = new Set(data.counted ? view.all("open") : []);
    let last = null;
    const put = (element) => {
      if (!element.parentNode) last ? last.after(element) : body.prepend(element);
      last = element;
    };
    found.forEach((place, at) => {
      const isOpen = open.size > 0 && open.has(keyOf(place));
      if (at >= limit && !isOpen && !elements.get(place)?.element.parentNode) return;
      if (!elements.has(place)) elements.set(place, { element: row(place) });
      const made = elements.get(place);
      put(made.element);
      made.element.querySelector("button")?.setAttribute("aria-expanded", isOpen);
      if (!isOpen) return made.opened?.remove();
      const content = () => make("td", { colSpan: columns.length }, make("div", {}, ...openedRow(data, place, view.of(keyOf(place)), server)));
      put((made.opened ??= make("tr", { className: "opened" }, content())));
    });
    more.hidden = limit >= found.length;
    more.textContent = `Show more (${number(found.length - limit)} left)`;
  }

  function sorted(places) {
    const [, minus, name] = /^(-?)(.*)/s.exec(view.get("sort"));
    const column = columns.find((each) => each.name === name);
    columns.forEach((each, at) => (find(".result > thead tr").children[at].ariaSort = each !== column ? null : minus ? "descending" : "ascending"));
    if (!column) return places;
    const { order, texts } = column;
    const compare = order ? (a, b) => order[a] - order[b] : (a, b) => byText(texts[a], texts[b]);
    return places.sort((a, b) => !texts[a] - !texts[b] || (minus ? -1 : 1) * compare(a, b) || a - b);
  }

  function show() {
    if (filter.value !== view.get("filter")) filter.value = view.get("filter");
    for (const { select } of menus) select.value = [...select.options].some(({ value }) => value === view.get(select.name)) ? view.get(select.name) : "";
    const text = filter.value.toLowerCase().trim();
    const choices = text.split(/,(?:\s|$)/).filter((choice, at) => choice || !at).map((choice) => choice.trim().split(/\s+/));
    const chosen = menus.filter(({ select }) => select.value).map(({ select, valueAt }) => [select.value, valueAt]);
    const isNamed = (place) => choices.some((wanted) => wanted.every((word) => searched[place].includes(word)));
    found = sorted(all.filter((place) => chosen.every(([value, valueAt]) => valueAt(place) === value) && isNamed(place)));
    const isExact = (place) => targets[place].toLowerCase() === text;
    if (text && targets) found.sort((a, b) => isExact(b) - isExact(a));
    find(".shown").textContent = (found.length < all.length ? number(found.length) + " of " : "") + counted(all.length, "row");
    limit = ROWS_AT_ONCE;
    body.replaceChildren();
    showRows();
    plot();
  }

  function plot() {
    if (!figure) return;
    plottedWidth = figure.clientWidth;
    const open = new Set(view.all("open"));
    drawPlot(figure, data, { places: found.toSorted((a, b) => a - b), isOpen: (place) => open.size > 0 && open.has(keyOf(place)), goTo });
  }

  function change(name, value) {
    view.set(name, value);
    show();
  }

  for (const column of columns) {
    const heading = cell("th", column, make("button", { title: column.meaning }, column.label));
    heading.onclick = () => change("sort", (heading.ariaSort === "ascending" ? "-" : "") + column.name);
    find(".result > thead tr").append(heading);
  }
  for (const { select } of menus) select.onchange = () => change(select.name, select.value);
  filter.after(...menus.map(({ select }) => select));
  filter.oninput = () => change("filter", filter.value);
  more.onclick = () => {
    const first = found[limit];
    limit += ROWS_AT_ONCE;
    showRows();
    const { element } = elements.get(first);
    (element.querySelector("button, a") ?? Object.assign(element, { tabIndex: -1 })).focus();
  };
  if (relationColumn(data)) find(".tools").after(legendOfBadges(data));
  if (data.relations === "pending") {
    data.reading = readRelations(data, server);
    data.reading.then(() => section.isConnected && (view.get("relation") || view.get("sort").endsWith("relation") ? show() : plot()), () => {});
  }
  if (figure) new ResizeObserver(() => figure.isConnected && plottedWidth !== figure.clientWidth && requestAnimationFrame(plot)).observe(figure);
  show();
  return () => {
    elements.clear();
    show();
  };
}

// Only the rows in view become elements, so 19,000 targets sort and filter at once.
const ROWS_AT_ONCE = 100;
const PAPER_ADDRESS = /^https:\/\/(pubmed|pmc)\.ncbi\.nlm\.nih\.gov\//;
const byText = new Intl.Collator("en", { numeric: true }).compare;

const label = (column) => column.name.replaceAll("_", " ").replace(/^p value$/, "p");
const link = (url, text) => make("a", { href: url, rel: "noreferrer" }, text);

function content(column, place) {
  const text = column.texts[place];
  if (column.name === "url" && PAPER_ADDRESS.test(text)) return [link(text, "open")];
  if (column.name === "known") return [text === "yes" ? text : ""];
  if (column.name.endsWith("_count") && column.number && text) return [number(+text)];
  if (column.name !== "passage") return [text];
  return text.split("**").map((piece, n) => (n % 2 ? make("mark", {}, piece) : piece));
}

function contingency(value, keyPhrase) {
  const [joint, target, key, total] = ["joint", "target", "key_phrase", "total"].map(
    (name) => +value(name + "_count"),
  );
  const heading = (text) => make("th", { className: "number" }, text);
  const row = (name, withKey, all) => {
    const cells = [withKey, all - withKey, all].map((count) => make("td", {}, number(count)));
    return make("tr", {}, make("th", {}, name), ...cells);
  };
  return make(
    "table",
    { className: "cells" },
    make("tr", {}, ...["", keyPhrase, "without", "all"].map(heading)),
    row(value("target"), joint, target),
    row("without", key - joint, total - target),
    row("all", key, total),
  );
}

function article(paper) {
  const pieces = paper.passage.map(([text, query]) =>
    query === null ? text : make("mark", { className: query ? "related" : "" }, text),
  );
  const id = paper.url ? link(paper.url, paper.id) : paper.id;
  return make(
    "article",
    {},
    make("h3", {}, paper.title),
    make("p", { className: "about" }, id, paper.date ? " · " + paper.date : ""),
    make("p", {}, ...pieces),
  );
}

function evidence(papers, joint) {
  let about = "This page holds no evidence for this row; litrank evidence lists it.";
  if (!joint) about = "No paper names both.";
  else if (papers?.length === joint) about = `Papers that name both: ${joint}`;
  else if (papers) about = `The earliest ${papers.length} of ${number(joint)} papers that name both`;
  return make("div", {}, make("p", { className: "about" }, about), ...(papers ?? []).map(article));
}

function setUp(section) {
  const find = (selector) => section.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  const columns = data.columns.filter((column) => !column.detail);
  const named = new Map(data.columns.map((column) => [column.name, column]));
  const all = [...Array(data.size).keys()];
  const words = data.columns.filter((column) => !column.number || column.name === "year");
  const searched = all.map((at) => words.map((column) => column.texts[at]).join("\n").toLowerCase());
  const body = find(".result > tbody");
  let found, shown;

  function opened(place) {
    const value = (name) => named.get(name)?.texts[place];
    const details = data.columns
      .filter((column) => column.detail && !/^(total|key_phrase)_count$/.test(column.name))
      .flatMap((column) => [make("dt", {}, label(column)), make("dd", {}, ...content(column, place))]);
    const cells = contingency(value, value("key_phrase") ?? data.key ?? "key phrase");
    const counts = make("div", {}, cells, make("dl", {}, ...details));
    const both = make("div", {}, counts, evidence(data.papers[place], +value("joint_count")));
    return make("tr", { className: "opened" }, make("td", { colSpan: columns.length }, both));
  }

  function row(place) {
    const cells = columns.map((column) => cell("td", column, ...content(column, place)));
    const element = make("tr", { className: "row" }, ...cells);
    element.classList.toggle("known", named.get("known")?.texts[place] === "yes");
    if (data.counted && named.get("joint_count").texts[place]) {
      Object.assign(element, { ariaExpanded: "false", tabIndex: 0 });
      element.onclick = () => {
        const open = element.ariaExpanded === "false";
        element.ariaExpanded = String(open);
        if (open) element.after(opened(place));
        else element.nextSibling.remove();
      };
      element.onkeydown = (event) => event.key === "Enter" && element.click();
    }
    return element;
  }

  function cell(tag, column, ...children) {
    const className = column.number ? "number" : /^(target|paper_target|date)$/.exec(column.name)?.[0] ?? "";
    return make(tag, { className }, ...children);
  }

  function showMore() {
    body.append(...found.slice(shown, (shown += ROWS_AT_ONCE)).map(row));
    find(".more").hidden = shown >= found.length;
    find(".more").textContent = `Show more (${number(found.length - shown)} left)`;
  }

  function show() {
    const wanted = find("input").value.toLowerCase().split(/\s+/);
    found = all.filter((place) => wanted.every((word) => searched[place].includes(word)));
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

  for (const column of columns) {
    const heading = cell("th", column, make("button", {}, label(column)));
    heading.onclick = () => sort(column, heading);
    find(".result > thead tr").append(heading);
  }
  find("input").oninput = show;
  find(".more").onclick = showMore;
  show();
}

document.querySelectorAll("section").forEach(setUp);

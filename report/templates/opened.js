// What a row opens to: its 2x2 table, the names that matched, and its papers.
// `server` is given on the site. A saved page has only the papers that it holds.
const ORDERS = { best: "Best first", earliest: "Earliest first", newest: "Newest first" };
const MATCHED_NAME = /(.+?) \(([\d,]+)\)(?:, |$)/g;
const LONGEST_HEADING = 40;

const shortened = (text) => (text.length > LONGEST_HEADING ? text.slice(0, LONGEST_HEADING - 1) + "…" : text);

function contingency([joint, target, key, total], [targetName, keyName, otherName = "without"]) {
  const heading = (text) => make("th", { className: "number" }, text);
  const row = (name, withKey, all) => {
    const cells = [withKey, all - withKey, all].map((count) => make("td", {}, number(count)));
    return make("tr", {}, make("th", {}, name), ...cells);
  };
  return make(
    "table",
    { className: "cells" },
    make("tr", {}, make("th", {}, "papers"), ...[shortened(keyName), shortened(otherName), "all"].map(heading)),
    row(shortened(targetName), joint, target),
    row("without", key - joint, total - target),
    row("all", key, total),
  );
}

function againstChance(joint, expected) {
  const papers = `${number(joint)} ${joint === 1 ? "paper" : "papers"}`;
  return expected ? make("p", { className: "chance" }, `${papers}, where ${expected} would be expected`) : "";
}

function citation(paper) {
  const pieces = paper.passage.map(([text, query]) =>
    query === null ? text : make("mark", { className: query ? "related" : "" }, text),
  );
  const facts = [paper.author, paper.journal, paper.date].filter(Boolean).map((text) => text + " · ");
  return make(
    "article",
    {},
    make("h3", {}, paper.title),
    make("p", { className: "about" }, ...facts, paper.url ? outsideLink(paper.url, paper.id) : paper.id, " ", badge(paper.label)),
    make("p", {}, ...pieces),
  );
}

// `load(order, start)` gives the pair's counts and its next papers, or nothing.
function sharedPapers(load, canPage, onCounts) {
  const about = make("p", { className: "about", ariaLive: "polite" }, "Looking for the papers…");
  const options = Object.entries(ORDERS).map(([value, text]) => make("option", { value }, text));
  const order = make("select", { ariaLabel: "Order of the papers", hidden: true }, ...options);
  const list = make("div", {});
  const more = make("button", { className: "more", hidden: true }, "More papers");
  let latest;

  async function extend(start) {
    const mine = (latest = load(order.value, start));
    try {
      const shared = await mine;
      if (mine === latest) show(shared, start);
    } catch (error) {
      about.textContent = error.message;
    }
  }

  function show(shared, start) {
    if (!shared) {
      about.textContent = "This page holds no evidence for this pair; litrank evidence lists it.";
      return;
    }
    onCounts?.(shared.counts);
    if (!start) list.replaceChildren();
    list.append(...shared.papers.map(citation));
    const [shown, joint] = [list.children.length, shared.counts[0]];
    const which = shown < joint ? `The ${order.value} ${number(shown)} of ${number(joint)} papers that name both` : "";
    about.textContent = which || (joint ? `Papers that name both: ${number(joint)}` : "No paper names both.");
    more.hidden = !canPage || shown >= joint;
    order.hidden = !canPage || joint < 2;
  }

  order.onchange = () => extend(0);
  more.onclick = () => extend(list.children.length);
  extend(0);
  return make("div", { className: "papers" }, make("header", {}, about, order), list, more);
}

function matchedNames(text, server) {
  const boxes = [...text.matchAll(MATCHED_NAME)].map(([, name, count]) => {
    const box = make("input", { type: "checkbox", checked: true, onchange: () => server.leaveOut(name) });
    return make("label", {}, box, `${name} (${count})`);
  });
  const legend = make("legend", { className: "about" }, "Matched as (untick a misleading name)");
  return make("fieldset", { className: "names" }, legend, ...boxes);
}

function shareOf(data, place, position) {
  const shares = (data.named.get("via_shares") ?? data.named.get("path_share"))?.texts[place];
  return shares ? `${Math.round(100 * shares.split("; ")[position])}%` : "part";
}

function openedRow(data, place, server) {
  const value = (name) => data.named.get(name)?.texts[place];
  const [target, key] = [value("target"), value("key_phrase") ?? data.key ?? "key phrase"];
  const other = data.versus ? [data.key, data.versus].find((name) => name !== key) : undefined;
  const load = (leg, via) => async (order, start) =>
    server ? server.papers({ place, target, leg, via, order, start }) : data.shared[data.pairs[`${place} ${leg} ${via}`]];

  function details(wanted) {
    const columns = data.columns.filter((each) => each.shown === "opened" && each.texts[place] && wanted(each.name));
    const entry = (column) => [make("dt", { title: column.meaning }, column.label), make("dd", {}, column.texts[place])];
    return make("dl", {}, ...columns.flatMap(entry));
  }

  function direct() {
    const counts = ["joint", "target", "key_phrase", "total"].map((name) => +value(name + "_count"));
    const canUntick = server && value("matched_as");
    const facts = make(
      "div",
      {},
      contingency(counts, [target, key, other]),
      againstChance(counts[0], value("expected_count")),
      relationOf(data, place),
      canUntick ? matchedNames(value("matched_as"), server) : "",
      details((name) => !/^(ab|bc)_/.test(name) && !(canUntick && name === "matched_as")),
    );
    const source = counts[0] ? load("direct", 0) : async () => ({ counts, papers: [] });
    return make("div", { className: "pair" }, facts, sharedPapers(source, Boolean(server)));
  }

  function leg(name, via, names, title) {
    const facts = make("div", {});
    const test = (column) => column.startsWith(name + "_") && !column.endsWith("_count");
    const onCounts = (counts) =>
      facts.replaceChildren(contingency(counts, names), againstChance(counts[0], value(name + "_expected_count")), details(test));
    const papers = sharedPapers(load(name, via), Boolean(server), onCounts);
    return make("div", { className: "leg" }, make("h4", {}, title), make("div", { className: "pair" }, facts, papers));
  }

  // Its content is made, and its papers are fetched, only once it is opened.
  function path(title, open, content) {
    const element = make("details", { className: "path" }, make("summary", {}, title));
    element.addEventListener("toggle", () => element.append(...content()), { once: true });
    element.open = open;
    return element;
  }

  if (data.command !== "discover") return [direct()];
  const source = shortened(key);
  const paths = data.paths[place].map((at) => [at, data.between[at]]).map(([at, via], position) =>
    path(`${source} → ${via} → ${target}: ${shareOf(data, place, position)} of the score`, !position, () => [
      leg("ab", at, [via, key], `Step 1: ${source} (A) with ${via} (B)`),
      leg("bc", at, [target, via], `Step 2: ${via} (B) with ${target} (C)`),
    ]),
  );
  const title = `${source} and ${target} directly: ${number(+value("joint_count"))} shared`;
  return [...paths, path(title, !paths.length, () => [direct()])];
}

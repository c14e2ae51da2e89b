// What a row opens to: its 2x2 table, the names that matched, and its papers.
// `server` is given on the site. A saved page has only the papers that it holds.
const MATCHED_NAME = /(.+?) \(([\d,]+)\)(?:, |$)/g;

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
  return expected ? make("p", { className: "chance" }, `${counted(joint, "paper")}, where ${expected} would be expected`) : "";
}

// Unticked names stay in the row, so that they can be ticked again.
function matchedNames(target, text, server) {
  const used = [...text.matchAll(MATCHED_NAME)].map(([, name, count]) => [name, `${name} (${count})`, true]);
  const unticked = server.unticked(target).map((name) => [name, name, false]);
  const boxes = [...used, ...unticked].map(([name, label, checked]) => {
    const box = make("input", { type: "checkbox", checked, name: `${target}: ${name}` });
    box.onchange = () => server.tick(box.name, box.checked);
    return make("label", {}, box, label);
  });
  const legend = make("legend", { className: "about" }, "Matched as (untick a misleading name)");
  return boxes.length ? make("fieldset", { className: "names" }, legend, ...boxes) : "";
}

function shareOf(data, place, position) {
  const shares = (data.named.get("via_shares") ?? data.named.get("path_share"))?.texts[place];
  return shares ? `${Math.round(100 * shares.split("; ")[position])}%` : "part";
}

function openedRow(data, place, view, server) {
  const value = (name) => data.named.get(name)?.texts[place];
  const [target, key] = [value("target"), value("key_phrase") ?? data.key ?? "key phrase"];
  const other = data.versus ? [data.key, data.versus].find((name) => name !== key) : undefined;
  const source = (leg, via, names) =>
    server?.papersOf({ place, leg, via }, names) ?? { load: async () => data.shared[data.pairs[`${place} ${leg} ${via}`]] };

  function details(wanted) {
    const columns = data.columns.filter((each) => each.shown === "opened" && each.texts[place] && wanted(each.name));
    const entry = (column) => [make("dt", { title: column.meaning }, column.label), make("dd", {}, column.texts[place])];
    return make("dl", {}, ...columns.flatMap(entry));
  }

  function direct() {
    const counts = ["joint", "target", "key_phrase", "total"].map((name) => +value(name + "_count"));
    const facts = make(
      "div",
      {},
      contingency(counts, [target, key, other]),
      againstChance(counts[0], value("expected_count")),
      server ? matchedNames(target, value("matched_as") ?? "", server) : "",
      relationOf(data, place), // It comes later, and must not move the boxes.
      details((name) => !/^(ab|bc|later)_/.test(name) && !(server && name === "matched_as")),
    );
    const papers = counts[0] ? source("direct", 0, [target, key]) : { load: async () => ({ counts, papers: [] }) };
    return make("div", { className: "pair" }, facts, sharedPapers(papers, view));
  }

  function leg(pathView, name, via, names, title) {
    const facts = make("div", {});
    const test = (column) => column.startsWith(name + "_") && !column.endsWith("_count");
    const onCounts = (counts) =>
      facts.replaceChildren(contingency(counts, names), againstChance(counts[0], value(name + "_expected_count")), details(test));
    const papers = sharedPapers(source(name, via, names), pathView.of(name), onCounts);
    return make("div", { className: "leg" }, make("h4", {}, title), make("div", { className: "pair" }, facts, papers));
  }

  // Its content is made, and its papers are fetched, only once it is opened.
  function path(name, title, startsOpen, content) {
    const own = view.of(name);
    const open = own.get("open") ? own.get("open") === "true" : startsOpen;
    const element = make("details", { className: "path", open }, make("summary", {}, title), ...(open ? content(own) : []));
    element.ontoggle = () => {
      if (!element.isConnected) return;
      own.set("open", element.open !== startsOpen && String(element.open));
      if (element.children.length === 1) element.append(...content(own));
    };
    return element;
  }

  if (data.command !== "discover") return [direct()];
  const start = shortened(key);
  const paths = data.paths[place].map((at) => [at, data.between[at]]).map(([at, via], position) =>
    path("via " + via, `${start} → ${via} → ${target}: ${shareOf(data, place, position)} of the score`, !position, (own) => [
      leg(own, "ab", at, [via, key], `Step 1: ${start} (A) with ${via} (B)`),
      leg(own, "bc", at, [target, via], `Step 2: ${via} (B) with ${target} (C)`),
    ]),
  );
  const title = `${start} and ${target} directly: ${number(+value("joint_count"))} shared`;
  const later = +(value("later_joint_count") ?? 0);
  const laterPapers = () => [leg(view, "later", 0, [target, key], "After the cut-off")];
  return [
    ...paths,
    path("direct", title, !paths.length, () => [direct()]),
    later ? path("later", `${start} and ${target} in later papers: ${number(later)} shared`, false, laterPapers) : "",
  ];
}

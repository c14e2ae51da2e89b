// Only what is open becomes elements, so the size of the ontology hardly matters.
const PAPERS_AT_ONCE = 20;
const TERMS_FOUND = 200;
const WORD = /([\p{L}\p{N}\u0300-\u036f]+)/u;
const MATCH_MEANINGS = {
  literal: "names the term",
  words: "has all words of its name",
  semantic: "lacks one of them",
};

const matchBadge = (kind) => make("span", { className: "match " + kind }, kind);
const joined = (text) => text.replaceAll(" ", "");
const visibleLinks = (list) => [...list.querySelectorAll("a")].filter((link) => link.offsetParent);

// A list of terms is one stop for the Tab key, and the arrow keys move within it.
function makeTabStop(list, wanted) {
  for (const other of list.querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
  const link = wanted?.offsetParent ? wanted : list.querySelector("a");
  if (link) link.tabIndex = 0;
  return link;
}

// Brings `browse.html` to life. `address` is the one hook to the page around it, which keeps the
// reader's place, { term, find }: the open term's id and the search text, each a string or absent.
//   address.read()                 gives the place that the address holds now;
//   address.write(place, isStep)   puts it there, as a new entry of the history if `isStep`;
//   address.href(place)            gives the address of a place, for a link.
// Returns the function to call when the address has changed, as by Back. Call it once at the start,
// with `root` in the page. How far the papers were read is kept in `history.state.browsing`.
function setUpBrowser(root, address) {
  const byId = (id) => root.querySelector("#" + id);
  const data = JSON.parse(byId("data").textContent);
  const stems = new Map(data.stems);
  const forms = new Map(data.forms);
  const terms = new Map(data.terms.map((term) => [term.id, term]));
  const byCount = (a, b) => b.count - a.count;
  const lists = [byId("found"), byId("tree")];
  let chosen;

  // Text as the labels come: in small letters with no accents, Greek spelled out, and no possessive.
  const plain = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b/gu, "").replace(/./gu, (letter) => data.letters[letter] ?? letter)
      .replace(/[^\p{L}\p{N}]+/gu, " ").trim();

  for (const term of data.terms) {
    term.parents = [];
    term.labels.push(term.id.toLowerCase().replace(/[:_]/g, " "));
  }
  for (const term of data.terms) {
    term.children = term.children.map((place) => data.terms[place]).sort(byCount);
    for (const child of term.children) child.parents.push(term);
  }

  const termLink = (term) => make("a", { href: address.href({ term: term.id }), term }, term.name);

  function termRow(term, ...before) {
    const count = make("span", { className: "count" }, number(term.count));
    const row = make("div", { className: "term-row", term }, ...before, termLink(term), count);
    for (const control of row.querySelectorAll("a, button")) control.tabIndex = -1;
    row.classList.toggle("chosen", term === chosen);
    return row;
  }

  function treeItem(term) {
    const toggle = make(term.children.length ? "button" : "span", { className: "toggle" });
    const item = make("li", { term }, termRow(term, toggle));
    if (term.children.length) {
      toggle.ariaLabel = "Terms below " + term.name;
      toggle.ariaExpanded = "false";
      toggle.onclick = () => setOpen(item, toggle.ariaExpanded === "false");
    }
    return item;
  }

  function setOpen(item, open) {
    item.querySelector(".toggle").ariaExpanded = String(open);
    const list = item.children[1] ?? item.appendChild(make("ul", {}));
    if (!list.children.length) for (const child of item.term.children) list.append(treeItem(child));
    list.hidden = !open;
    return list;
  }

  // Each term that `next` leads to, nearest first, with the term that it was reached from.
  function reachable(start, next) {
    const from = new Map([[start, null]]);
    for (const term of from.keys()) {
      for (const other of next(term)) if (!from.has(other)) from.set(other, term);
    }
    return from;
  }

  function reveal(term) {
    const rows = [...byId("tree").querySelectorAll(".chosen")];
    if (rows.some((row) => row.offsetParent)) return;
    const from = reachable(term, (each) => each.parents);
    let list = byId("tree");
    let step = [...from.keys()].find((each) => !each.parents.length);
    for (; step; step = from.get(step)) {
      const item = [...list.children].find((each) => each.term === step);
      if (step !== term) list = setOpen(item, true);
      else byId("tree").scrollTop = item.offsetTop - byId("tree").clientHeight / 2;
    }
  }

  function marked(text, own, related) {
    return text.split(WORD).map((piece) => {
      const stem = stems.get(piece);
      if (own.includes(stem)) return make("mark", {}, piece);
      return related.includes(stem) ? make("mark", { className: "related" }, piece) : piece;
    });
  }

  // Why a paper is linked to a term: the label that it has, and whose that is.
  function reasonText(term, reason) {
    if (!reason) return ["Linked by its score alone. It has no name or synonym of the term."];
    const has = reason.named ? "It names " : "It has the words of ";
    const isOwn = reason.id === term.id;
    const below = terms.get(reason.id);
    const owner = isOwn ? [term === chosen ? "this term" : `“${term.name}”`] : [below ? termLink(below) : `“${reason.name}”`, ", a term below"];
    return [has, reason.synonym && `“${reason.synonym}”, a synonym of `, ...owner, "."];
  }

  function article([term, [place, score, p, match, related, why]]) {
    const [paper, reason] = [data.papers[place], data.reasons[why]];
    const own = [...term.stems, ...(reason?.stems ?? [])];
    const about = make(
      "p",
      { className: "about" },
      matchBadge(data.matches[match]),
      " ",
      paper.url ? outsideLink(paper.url, paper.id) : paper.id,
      paper.date ? " · " + paper.date : "",
      " · score " + score,
      p === null ? "" : " · p\u00a0" + (p && p < 0.001 ? p.toExponential(1) : +p.toPrecision(2)),
    );
    if (term !== chosen) about.append(" · under ", termLink(term));
    const block = (tag, text) => {
      const element = make(tag, { className: "text" });
      for (const piece of marked(text, own, related)) element.append(piece);
      element.normalize();
      return element;
    };
    const abstract = paper.abstract.map((text) => block("p", text));
    return make("article", { tabIndex: -1 }, block("h4", paper.title), about, make("p", { className: "reason" }, ...reasonText(term, reason)), ...abstract);
  }

  function paperList(title, count, entries, wanted = PAPERS_AT_ONCE) {
    if (!count) return "";
    const listed = entries.length < count ? `; the best ${number(entries.length)} are listed` : "";
    const more = make("button", { className: "more" });
    const section = make("section", {}, make("h3", {}, `${title} (${number(count)}${listed})`), more);
    let shown = 0;
    function add(size) {
      const added = entries.slice(shown, (shown += size)).map(article);
      more.before(...added);
      more.textContent = `Show more (${number(entries.length - shown)} left)`;
      if (shown >= entries.length) more.remove();
      return added;
    }
    more.onclick = () => {
      add(PAPERS_AT_ONCE)[0].focus();
      remember();
    };
    add(wanted);
    return section;
  }

  // Each paper that only a lower term has, under the term that scores it highest.
  function linksBelow(top) {
    const best = new Map();
    for (const term of reachable(top, (each) => each.children).keys()) {
      for (const link of term.links) {
        if (!(best.get(link[0])?.[1][1] >= link[1])) best.set(link[0], [term, link]);
      }
    }
    for (const link of top.links) best.delete(link[0]);
    return [...best.values()].sort((a, b) => b[1][1] - a[1][1]).slice(0, top.count - top.own);
  }

  const papers = () => [...byId("term").querySelectorAll("section")].map((list) => list.querySelectorAll("article"));
  const scrolled = () => [byId("reading"), byId("found"), byId("tree"), document.scrollingElement];

  function remember() {
    if (!root.checkVisibility()) return;
    const browsing = {
      term: chosen?.id,
      shown: papers().map((list) => list.length),
      tops: scrolled().map((each) => each.scrollTop),
      focus: [...root.querySelectorAll("article")].indexOf(document.activeElement.closest("article")),
    };
    history.replaceState({ ...history.state, browsing }, "");
  }

  function write(term, isStep) {
    const find = byId("search").value;
    address.write({ ...(term && { term }), ...(find && { find }) }, isStep);
  }

  function followLink(event) {
    const term = event.target.closest("a")?.term;
    if (!term || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    remember();
    write(term.id, term.id !== address.read().term);
    show(term.id);
    goToTerm();
    remember();
  }

  function follow() {
    const { term, find } = address.read();
    const last = history.state?.browsing;
    if (byId("search").value !== (find ?? "")) {
      byId("search").value = find ?? "";
      search();
    }
    const isKept = last && last.term === (term || data.terms[data.informative[0]]?.id);
    show(term, isKept ? last.shown : []);
    if (!isKept) return term && goToTerm();
    root.querySelectorAll("article")[last.focus]?.focus({ preventScroll: true });
    scrolled().forEach((each, n) => (each.scrollTop = last.tops[n]));
  }

  function show(id, shown = []) {
    chosen = id ? terms.get(id) : data.terms[data.informative[0]];
    for (const row of root.querySelectorAll(".term-row")) row.classList.toggle("chosen", row.term === chosen);
    if (chosen) describe(chosen, shown);
    else if (id) byId("term").replaceChildren(heading(id), make("p", {}, "No paper here is linked to a term with this id."));
    for (const list of lists) makeTabStop(list, list.querySelector(".chosen a"));
    byId("reading").scrollTop = 0;
  }

  function goToTerm() {
    const title = byId("term").querySelector("h2");
    title?.focus({ preventScroll: true });
    // On a phone the papers lie below the lists, and the page itself scrolls.
    if (byId("reading").offsetTop > byId("search").offsetTop) title?.scrollIntoView();
  }

  const heading = (text) => make("h2", { tabIndex: -1 }, text);

  function describe(term, shown) {
    reveal(term);
    const parents = term.parents.flatMap((each, n) => [n ? ", " : " · under ", termLink(each)]);
    const own = term.links.map((link) => [term, link]);
    byId("term").replaceChildren(
      heading(term.name),
      make("p", { className: "about" }, term.id, ...parents),
      make("p", { className: "definition" }, term.definition),
      make(
        "p",
        { className: "about" },
        "Marked: ",
        make("mark", {}, "the words behind the link"),
        " and ",
        make("mark", { className: "related" }, "others that add most to the score"),
      ),
      make("p", { className: "about legend" }, ...Object.entries(MATCH_MEANINGS).map(([kind, text]) => make("span", {}, matchBadge(kind), " " + text))),
      paperList("Papers linked to this term", term.own, own, shown[0]),
      paperList("Further papers from the terms below", term.count - term.own, linksBelow(term), shown.at(-1)),
    );
  }

  function search() {
    const text = plain(byId("search").value);
    let found = data.informative.map((place) => data.terms[place]);
    let title = "Most informative terms";
    if (text) {
      // A word is found in any of its forms, and IL6 finds IL 6.
      const words = text.split(" ").map((word) => [word, ...(forms.get(word) ?? [])]);
      const patterns = words.map((all) => new RegExp([...all, `(?:^| )${[...all[0]].join(" ?")}`].join("|")));
      const whole = new RegExp(`^${words.map((all) => `(?:${all.join("|")})`).join("")}$`);
      const isWhole = (label) => whole.test(joined(label));
      const hasWords = (label) => patterns.every((pattern) => pattern.test(label));
      const exactness = ({ labels }) => 4 * isWhole(labels[0]) + 2 * labels.some(isWhole) + hasWords(labels[0]);
      found = data.terms
        .filter((term) => term.labels.some(hasWords))
        .map((term) => [exactness(term), term])
        .sort(([a, one], [b, other]) => b - a || byCount(one, other))
        .map(([, term]) => term);
      title = `Terms found: ${number(found.length)}`;
      if (found.length > TERMS_FOUND) title += `; the first ${TERMS_FOUND}`;
    }
    byId("shortlist-title").textContent = title;
    const items = found.slice(0, TERMS_FOUND).map((term) => make("li", {}, termRow(term)));
    if (text && !items.length) items.push(make("li", { className: "about" }, "Only the terms that have papers here are searched. Try fewer words."));
    byId("found").replaceChildren(...items);
    byId("found").scrollTop = 0;
    makeTabStop(byId("found"));
  }

  function moveByKey(event) {
    const [list, item] = [event.currentTarget, event.target.closest("li")];
    const links = visibleLinks(list);
    const place = links.indexOf(event.target);
    const next = { ArrowDown: links[place + 1], ArrowUp: links[place - 1], Home: links[0], End: links.at(-1) }[event.key];
    const open = { ArrowRight: true, ArrowLeft: false }[event.key];
    if (event.altKey || (!next && open === undefined)) return;
    event.preventDefault();
    if (next) makeTabStop(list, next).focus();
    else if (item?.term?.children.length) setOpen(item, open);
  }

  for (const top of data.terms.filter((term) => !term.parents.length).sort(byCount)) {
    byId("tree").append(treeItem(top));
  }
  for (const list of lists) list.onkeydown = moveByKey;
  root.onclick = followLink;
  // The page itself scrolls on a phone, and the panes elsewhere.
  document.onscrollend = remember;
  root.addEventListener("scrollend", remember, true);
  byId("search").oninput = () => {
    search();
    write(address.read().term, false);
    remember();
  };
  byId("search").onkeydown = (event) => {
    if (event.key === "Enter") byId("found").querySelector("a")?.click();
  };
  search();
  return follow;
}

// The papers that two terms share.
const ORDERS = { best: "Best first", earliest: "Earliest first", newest: "Newest first" };
const [FIRST_PAPERS, MORE_PAPERS] = [5, 20];

function citation(paper) {
  const pieces = paper.passage.map(([text, query]) =>
    query === null ? text : make("mark", { className: query ? "related" : "" }, text),
  );
  const facts = [paper.author, paper.journal, paper.date].filter(Boolean).map((text) => text + " · ");
  return make(
    "article",
    { tabIndex: -1 },
    make("h3", {}, paper.title),
    make("p", { className: "about" }, ...facts, paper.url ? outsideLink(paper.url, paper.id) : paper.id, " ", badge(paper.label)),
    make("p", {}, ...pieces),
  );
}

// `load(order, size)` gives the pair's counts and its first papers, or nothing. Each answer replaces
// the whole list, so no paper can come twice. Only the site has `save`, and more than a few papers.
function sharedPapers({ load, save }, view, onCounts) {
  const about = make("p", { className: "about", ariaLive: "polite" });
  const options = Object.entries(ORDERS).map(([value, text]) => make("option", { value, selected: save && value === view.get("order") }, text));
  const order = make("select", { ariaLabel: "Order of the papers", hidden: true }, ...options);
  const list = make("div", {});
  const more = make("button", { className: "more", hidden: true });
  const references = make("button", { className: "more", hidden: true });
  let latest;

  async function extend() {
    const shown = list.children.length;
    const mine = (latest = load(order.value, shown ? shown + MORE_PAPERS : FIRST_PAPERS));
    about.textContent = "Looking for the papers…";
    try {
      const shared = await mine;
      if (mine === latest) show(shared, document.activeElement === more ? shown : -1);
    } catch (error) {
      if (mine !== latest) return;
      about.textContent = error.message;
      Object.assign(more, { hidden: false, textContent: "Try again" });
    }
  }

  function show(shared, focused) {
    if (!shared) {
      about.textContent = "This page holds no evidence for this pair; litrank evidence lists it.";
      return;
    }
    onCounts?.(shared.counts);
    list.replaceChildren(...shared.papers.map(citation));
    list.children[focused]?.focus();
    const [shown, joint] = [shared.papers.length, shared.counts[0]];
    const which = shown < joint ? `The ${order.value} ${number(shown)} of ${number(joint)} papers that name both` : "";
    about.textContent = which || (joint ? `Papers that name both: ${number(joint)}` : "No paper names both.");
    Object.assign(more, { hidden: !save || shown >= joint, textContent: "More papers" });
    Object.assign(references, { hidden: !save || !joint, textContent: `Save ${counted(joint, "reference")} (RIS)`, onclick: () => save(joint) });
    order.hidden = !save || joint < 2;
  }

  order.onchange = () => {
    view.set("order", order.selectedIndex > 0 && order.value);
    list.replaceChildren();
    extend();
  };
  more.onclick = extend;
  extend();
  return make("div", { className: "papers" }, make("header", {}, about, order), list, more, references);
}

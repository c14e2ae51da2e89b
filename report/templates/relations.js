// Whether a drug treats a disease or causes it. On the site that arrives after the table.
const RELATIONS = ["treats", "causes", "both", "no verdict"];
const LABELS = ["treatment", "cause", "denies treatment", "denies cause", "mention"];
const VOTES = {
  as_treatment: "study it as a treatment",
  as_cause: "report it as a cause",
  denies_treatment: "deny that it treats",
  denies_cause: "deny that it causes",
};

// `choose(select, texts)` makes the select a filter, and returns what applies it again.
function setUpRelations(data, server, choose) {
  const column = data.named.get(data.command === "evidence" ? "label" : "relation");
  if (!column) return;
  const [all, values] = data.command === "evidence" ? ["All labels", LABELS] : ["All relations", RELATIONS];
  const options = values.map((value) => make("option", { value }, value));
  const select = make("select", { ariaLabel: column.label }, make("option", { value: "" }, all), ...options);
  const texts = column.texts.map((text) => text || "no verdict");
  const apply = choose(select, texts);
  if (data.relations !== "pending") return;
  data.reading = server.relations().then((found) => {
    const rows = Object.entries(found);
    if (rows.some(([place, { target }]) => target !== data.named.get("target").texts[place])) throw new Error("The index has changed.");
    data.relations = found;
    for (const [place, { relation }] of rows) {
      if (relation) texts[place] = column.texts[place] = relation;
    }
    if (select.value) apply();
  });
}

// An element that shows `content()` as soon as the papers have been read.
function onceRead(data, tag, content) {
  if (data.relations !== "pending") return make(tag, {}, ...content());
  const element = make(tag, {}, make("span", { className: "about" }, "reading…"));
  const fill = () => element.replaceChildren(...content());
  data.reading.then(fill, () => element.replaceChildren("not read"));
  return element;
}

const badge = (text) => (text ? make("span", { className: "badge " + text.replace(" ", "-") }, text) : "");
const relationCell = (data, column, place) => onceRead(data, "span", () => [badge(column.texts[place])]);

function relationOf(data, place) {
  return onceRead(data, "div", () => {
    const found = data.relations?.[place];
    if (!found?.papers_read) return [];
    const joint = +data.named.get("joint_count").texts[place];
    const sample = found.papers_read < joint ? `, a fixed sample of the ${number(joint)}` : "";
    const counts = [["have both in one sentence", found.same_sentence], ...Object.entries(VOTES).map(([name, text]) => [text, found[name]])];
    const entries = counts.filter(([, count], at) => count || !at).flatMap(([text, count]) => [make("dt", {}, text), make("dd", {}, count)]);
    const heading = make("p", {}, badge(found.relation), ` Papers read: ${found.papers_read}${sample}`);
    return [make("div", { className: "reading" }, heading, make("dl", {}, ...entries), bestSentence(found))];
  });
}

function bestSentence({ best_sentence, best_paper, best_citation, best_url }) {
  if (!best_sentence) return "";
  const paper = PAPER_ADDRESS.test(best_url) ? outsideLink(best_url, best_paper) : best_paper;
  const source = make("p", { className: "about" }, best_citation ? best_citation + " · " : "", paper);
  return make("blockquote", {}, ...markedText(best_sentence), source);
}

// Whether a drug treats a disease or causes it. On the site that arrives after the table.
const RELATIONS = {
  treats: "most papers that take a side study the drug as a treatment",
  causes: "most report it as a cause, as of a side effect",
  both: "both kinds of paper are common",
  "no verdict": "the papers say neither, which does not mean that it is safe",
};
const LABELS = {
  treatment: "the paper studies the drug as a treatment",
  cause: "it reports the drug as a cause",
  "denies treatment": "it finds that the drug does not help",
  "denies cause": "it finds that the drug is no cause",
  mention: "it only names both",
};
const VOTES = {
  as_treatment: "study it as a treatment",
  as_cause: "report it as a cause",
  denies_treatment: "deny that it treats",
  denies_cause: "deny that it causes",
};

const relationColumn = (data) => data.named.get(data.command === "evidence" ? "label" : "relation");

function legendOfBadges(data) {
  const meanings = data.command === "evidence" ? LABELS : { ...RELATIONS, ...LABELS };
  const entries = Object.entries(meanings).flatMap(([name, meaning]) => [make("dt", {}, badge(name)), make("dd", {}, meaning)]);
  const caution = make("p", {}, "A model reads the sentences that name both, and is sometimes wrong.");
  return make("details", { className: "aside legend" }, make("summary", {}, "What the badges mean"), caution, make("dl", {}, ...entries));
}

async function readRelations(data, server) {
  data.relations = await server.relations();
  for (const [place, { relation }] of Object.entries(data.relations)) relationColumn(data).texts[place] = relation ?? "";
}

// An element that shows `content()` as soon as the papers have been read.
function onceRead(data, tag, content) {
  if (data.relations !== "pending") return make(tag, {}, ...content());
  const element = make(tag, {}, badge("reading…"));
  const fill = () => element.replaceChildren(...content());
  data.reading.then(fill, () => element.replaceChildren(badge("not read")));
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

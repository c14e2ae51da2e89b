// A result on the site, with its downloads. All that it asks the server for is of that one result.
const FORMAT_NAMES = { xlsx: "Excel", html: "Web page", table: "Text", "provenance.json": "Provenance" };
const STATUS_WORDS = { "co-mentioned": "named with it, but not significant", "never together": "never named with it", "never mentioned": "in no paper", "unknown name": "unknown" };
// The form already says how each name and list was read.
const SAID_IN_FORM = / is read as .* with all its names|name\(s\) are read as entries/;

function fileName(form, question, ending) {
  const words = form.fields.filter((field) => field.main && !["flag", "choice"].includes(field.control)).map(({ name }) => question[name]);
  return named([form.tab, ...words.map((word) => (typeof word === "object" ? word.file?.split(".")[0] : word))], ending);
}

const named = (words, ending) => `${words.join(" ").match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 100)}.${ending}`;

async function save(request, name) {
  element("status").textContent = `Preparing ${name}…`;
  try {
    const href = URL.createObjectURL(await (await request).blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    if (error.status !== 409) complain(error);
  }
  element("status").textContent = "";
}

// What became of each name of a user's own list. A kind opens to its names.
function accountOf(label, kinds) {
  const kind = ({ status, count, names }) => {
    const rest = count > names.length ? ` and ${number(count - names.length)} more` : "";
    return make("details", { className: "aside" }, make("summary", {}, `${number(count)} ${STATUS_WORDS[status] ?? status}`), make("p", {}, names.join(", ") + rest));
  };
  const total = kinds.reduce((sum, { count }) => sum + count, 0);
  return make("div", { className: "account" }, `${label}${counted(total, "term")} against the topic:`, ...kinds.filter(({ count }) => count).map(kind));
}

function showAccounts(root, form, ask) {
  const place = make("div", { className: "accounts", ariaLive: "polite" }, make("p", { className: "about" }, "Accounting for each term of your list…"));
  const label = (name) => (form.command === "discover" ? `${form.fields.find((field) => field.name === name).label}: your ` : "Your ");
  root.querySelector(".about").after(place);
  ask("accounts")
    .then((response) => response.json())
    .then((lists) => place.replaceChildren(...Object.entries(lists).map(([name, kinds]) => accountOf(label(name), kinds))))
    .catch((error) => (place.firstChild.textContent = error.message));
}

function showDownloads(form, { shown: { question }, command, rows }, ask, relations) {
  function button(format) {
    const name = fileName(form, question, format === "table" ? "txt" : format);
    return make("button", { className: "more", onclick: () => save(ask("download", { format, relations }), name) }, FORMAT_NAMES[format] ?? format.toUpperCase());
  }
  const files = Object.entries(question).flatMap(([name, list]) => list.file ?? (list.text ? name + ".txt" : []));
  element("downloads").replaceChildren(...[...new Set(["xlsx", ...form.formats, "provenance.json"])].map(button));
  element("downloads").parentNode.hidden = !rows;
  element("command").textContent = relations ? command.replace("litrank rank", "litrank rank --relations") : command;
  element("where").textContent = `Run it in the folder that holds the workspace “${setup.workspace}”${files.length ? `, with your list saved there as ${files.join(" and ")}` : ""}.`;
}

// The server has escaped all text in the HTML, with the templates of the saved pages. For an ontology,
// which is slow to set up, this returns what goes to the place that the address holds.
function showResult(form, answer, signal) {
  const root = new DOMParser().parseFromString(answer.html, "text/html").querySelector(".section, .browser");
  const ask = (part, more) =>
    post(`site/${form.command}/${part}`, { ...answer.shown, ...more }, signal).catch((error) => {
      if (error.status === 409) showCorpus(answer);
      throw error;
    });
  for (const notice of root.querySelectorAll(".notices li")) {
    if (SAID_IN_FORM.test(notice.textContent)) notice.remove();
    else notice.textContent = inSiteWords(notice.textContent);
  }
  root.querySelector(".notices:not(:has(li))")?.remove();
  for (const words of root.querySelectorAll(":scope > .about, .methods p")) words.textContent = withoutPastedFiles(words.textContent);
  element("answer").replaceChildren(root);
  if (answer.accounts.length) showAccounts(root, form, ask);
  let hasRelations = false;
  const server = {
    tick,
    unticked: (target) => (answer.shown.question.without ?? []).filter((name) => name.startsWith(target + ": ")).map((name) => name.slice(target.length + 2)),
    papersOf: (pair, names) => ({
      load: async (order, size) => (await ask("papers", { ...pair, order, size })).json(),
      save: (size) => save(ask("references", { ...pair, order: "earliest", size }), named(["Papers", ...names], "ris")),
    }),
    async relations() {
      hasRelations = true;
      return (await ask("relations")).json();
    },
  };
  if (root.matches(".section")) setUpTable(root, viewIn("view."), server);
  showDownloads(form, answer, ask, hasRelations);
  return root.matches(".browser") ? showBrowser(root) : null;
}

function showBrowser(root) {
  function href(place) {
    const { form, question, edits } = stateInAddress();
    return addressOf(form, question, { edits, view: Object.entries(place).map(([name, value]) => ["view." + name, value]) });
  }
  const read = () => Object.fromEntries(stateInAddress().view.map(([name, value]) => [name.slice("view.".length), value]));
  const follow = setUpBrowser(root, { href, read, write: (place, isStep) => setAddress(href(place), isStep) });
  follow();
  return follow;
}

// The address is the only state: the form writes it, and `follow` shows what it says.
const FORMAT_NAMES = { xlsx: "Excel", html: "Web page", table: "Text", "provenance.json": "Provenance" };
const COUNTING_OPTIONS = ["since", "until", "fields", "exclude", "within", "literal", "plurals", "synonyms", "without"];
const TYPING_PAUSE_MS = 250;
const element = (id) => document.getElementById(id);
const shown = { form: null, controls: [], address: null, showTerm: null, plot: null };
let asking = new AbortController();
let counting = new AbortController();
let typing;

async function post(path, body, signal) {
  const request = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal };
  const response = await fetch(path, request).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: `the server failed (${response.status}); its log says why` }));
  throw new Error(inSiteWords(answer.error));
}

// Messages name an option as Python or the command line does. Here it goes by its label.
function inSiteWords(message) {
  const worded = message.replace(/`([a-z_]+)=([^`]*)`|(?<=^| )--(no-)?([a-z-]+)/g, (whole, name, value, no, flag) => {
    const field = shown.form.fields.find((each) => each.name === name || each.flag === "--" + flag);
    const setting = no || value === "False" ? "No" : value === "True" ? "" : value;
    return field ? `“${field.label}${setting ? ": " + setting : ""}”` : whole;
  });
  return worded.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}

function complain(error) {
  if (error.name === "AbortError") return;
  Object.assign(element("error"), { hidden: false, textContent: error.message }).scrollIntoView({ block: "nearest" });
}

async function readForm(wanted = () => true) {
  const chosen = shown.controls.filter((each) => wanted(each.field));
  const values = await Promise.all(chosen.map(async (each) => [each.field.name, await each.read()]));
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

async function showCount() {
  counting.abort();
  const { signal } = (counting = new AbortController());
  const [topic] = shown.controls;
  const line = topic.element.querySelector(".count");
  if (!topic.read()) return line.replaceChildren();
  try {
    const selection = await readForm((field) => COUNTING_OPTIONS.includes(field.name));
    const { count } = await (await post("api/count", { ...selection, term: topic.read() }, signal)).json();
    line.textContent = count ? `${number(count)} ${count === 1 ? "paper names" : "papers name"} it` : "No paper names it";
  } catch (error) {
    if (!signal.aborted) line.textContent = error.message;
  }
}

function showForm(form, question) {
  const wasOpen = element("question").querySelector("details")?.open && shown.form === form;
  const focused = document.activeElement.id;
  shown.form = form;
  shown.controls = form.fields.map((field) => control(field, question[field.name]));
  shown.controls[0].element.append(make("p", { className: "about count", ariaLive: "polite" }));
  shown.controls[0].input.required = !form.fields.some((field) => field.name === "key_phrases");
  const isMain = ({ field }) => field.main || (field.control === "names" && field.name in question);
  const others = shown.controls.filter((each) => !isMain(each));
  const used = others.filter(({ field }) => field.name in question).length;
  const summary = make("summary", {}, used ? `More options (${used} in use)` : "More options");
  element("question").replaceChildren(
    ...shown.controls.filter(isMain).map((each) => each.element),
    make("button", { type: "submit", id: "ask" }, "Search"),
    make("details", { open: wasOpen }, summary, ...others.map((each) => each.element)),
  );
  element("tabs").replaceChildren(...setup.forms.map((other) => tab(other, question)));
  if (focused) element(focused)?.focus();
  showCount();
}

// Another tab starts with the same topic, and with the options that the two have in common.
function tab(form, question) {
  const link = make("a", { href: "#" + form.command, id: "tab-" + form.command }, form.tab);
  if (form === shown.form) link.ariaCurrent = "page";
  link.onclick = async (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [mine, theirs] = [shown.form.fields, form.fields];
    const { [mine[0].name]: topic, ...rest } = await readForm().catch(() => question);
    const role = (fields, name) => String(fields.filter((field) => field.name === name).map((field) => [field.control, field.main]));
    const isShared = (name) => role(mine, name) === role(theirs, name);
    const draft = { ...Object.fromEntries(Object.entries(rest).filter(([name]) => isShared(name))), [theirs[0].name]: topic };
    history.pushState({ draft }, "", link.href);
    follow();
    shown.controls[0].input.focus();
  };
  return link;
}

function go(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  shown.address = null;
  return follow(true);
}

async function follow(takeFocus = false) {
  const [, command, query] = /^#?([a-z]*)\??(.*)/s.exec(location.hash);
  const form = setup.forms.find((each) => each.command === command) ?? setup.forms[0];
  const parameters = new URLSearchParams(query);
  const question = questionIn(form, parameters);
  const address = addressOf(form, question);
  if (address === shown.address && shown.showTerm) return shown.showTerm();
  asking.abort();
  const { signal } = (asking = new AbortController());
  const isAsked = Object.keys(question).length > 0;
  Object.assign(shown, { address, showTerm: null });
  showForm(form, isAsked ? question : (history.state?.draft ?? {}));
  document.title = [question[form.fields[0].name], form.tab, "litrank"].filter(Boolean).join(" · ");
  element("welcome").querySelector("h1").textContent = form.purpose;
  element("welcome").hidden = isAsked;
  element("error").hidden = element("take").hidden = true;
  setBusy(isAsked);
  if (!isAsked) return element("answer").replaceChildren();
  try {
    const answer = await (await post(`site/${form.command}/table`, question, signal)).json();
    showAnswer(form, question, answer, signal);
    shown.showTerm?.();
    if (takeFocus) goToAnswer();
  } catch (error) {
    if (signal.aborted) return;
    element("answer").replaceChildren();
    complain(error);
  }
  setBusy(false);
}

function goToAnswer() {
  const isBelowForm = element("answer").offsetLeft < element("question").offsetWidth;
  element("answer").querySelector("h1").focus({ preventScroll: true });
  (isBelowForm ? element("answer") : document.body).scrollIntoView();
}

function setBusy(isBusy) {
  element("answer").ariaBusy = String(isBusy);
  element("status").textContent = isBusy ? "Searching…" : "";
}

// The server escapes all text in this HTML, with the templates of the saved pages.
function showAnswer(form, question, answer, signal) {
  const ask = (part, body) => post(`site/${form.command}/${part}`, body, signal);
  const root = new DOMParser().parseFromString(answer.html, "text/html").querySelector(".section, .browser");
  for (const notice of root.querySelectorAll(".notices li")) notice.textContent = inSiteWords(notice.textContent);
  element("answer").replaceChildren(root);
  let plot = () => ask("plot", question);
  let taken = question; // What is downloaded has the relations that are shown.
  async function relations() {
    taken = { ...question, relations: true };
    const reading = ask("relations", question).then((response) => response.json());
    plot = async () => new Response(new Blob([(await reading).plot], { type: "image/svg+xml" }));
    return (await reading).relations;
  }
  if (root.matches(".browser")) {
    shown.showTerm = setUpBrowser(root, {
      href: (place) => addressOf(form, { ...question, ...place }),
      read: () => Object.fromEntries(new URLSearchParams(location.hash.split("?")[1])),
      write: (place, isStep) => history[isStep ? "pushState" : "replaceState"](null, "", addressOf(form, { ...question, ...place })),
    });
  } else {
    setUpTable(root, "site", {
      papers: async (wanted) => (await ask("papers", { question, ...wanted })).json(),
      relations,
      leaveOut: (name) => go(addressOf(form, { ...question, without: [...(question.without ?? []), name] })),
    });
  }
  showPlot(root.querySelector("figure"), plot).catch(complain);
  const download = (format) => save(() => ask("download", { question: taken, format }), `${form.command}.${format === "table" ? "txt" : format}`);
  const formats = [...new Set(["xlsx", ...setup.formats[form.command], "provenance.json"])];
  const button = (format) => make("button", { className: "more", onclick: () => download(format).catch(complain) }, FORMAT_NAMES[format] ?? format.toUpperCase());
  element("downloads").replaceChildren(...formats.map(button));
  element("command").textContent = taken === question ? answer.command : answer.command.replace("litrank rank", "litrank rank --relations");
  element("files").hidden = !Object.values(question).some((value) => value.text || value.upload);
  element("take").hidden = false;
}

async function showPlot(figure, request) {
  if (!figure) return;
  const drawing = await (await request()).blob();
  URL.revokeObjectURL(shown.plot);
  shown.plot = URL.createObjectURL(drawing);
  const image = make("img", { alt: "Plot of the result", src: shown.plot });
  await image.decode();
  figure.replaceChildren(image);
}

async function save(request, name) {
  element("status").textContent = `Preparing ${name}…`;
  try {
    const href = URL.createObjectURL(await (await request()).blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    element("status").textContent = "";
  }
}

async function showCorpus() {
  const facts = await (await post("api/info", {})).json();
  const years = facts.first_year ? `, ${facts.first_year} to ${facts.last_year}` : "";
  element("corpus").textContent = `${number(facts.documents)} papers${years}`;
}

element("question").onsubmit = (event) => {
  event.preventDefault();
  readForm().then((question) => go(addressOf(shown.form, question))).catch(complain);
};
element("question").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(showCount, TYPING_PAUSE_MS);
};
addEventListener("popstate", () => follow());
follow();
showCorpus().catch(complain);

// The address is the only state. Controls write it, and `follow` shows what it says.
const WRONG_QUESTION = [400, 404, 413, 422]; // Asking it again would not help.
const answers = new Map(); // Each tab's latest, so that coming back to it costs nothing.
const waits = {}; // What the page waits for. An answer and an upload may end in either order.
let shown = null; // The result on the page.
let asking = new AbortController();
let uploadsEnded;

const isFor = (answer, question) => Boolean(answer) && same(answer.question, question);

function complain(error) {
  if (error.name === "AbortError") return;
  element("error").firstChild.textContent = error.message;
  element("error").lastChild.hidden = WRONG_QUESTION.includes(error.status);
  Object.assign(element("error"), { hidden: false }).scrollIntoView({ block: "nearest" });
}

// The header counts the newest papers, and a result from other papers says so.
async function showCorpus(refused) {
  if (refused && refused === shown?.answer) refused.isStale = true;
  const before = shown?.answer;
  const corpus = await answerTo("site/corpus").catch(() => null);
  if (before !== shown?.answer) return;
  if (corpus) element("corpus").textContent = counted(corpus.papers, "paper") + (corpus.years.length ? ", " + corpus.years.join(" to ") : "");
  if (before && corpus && before.shown.commit !== corpus.commit) before.isStale = true;
  element("changed").hidden = !before?.isStale;
  element("corpus").ariaBusy = "false";
}

function showTabs() {
  const { form, isAsked, edits } = stateInAddress();
  rememberAddress();
  setup.forms.forEach((other, at) => Object.assign(element("tabs").children[at], { href: addressOfTab(other), ariaCurrent: other === form ? "page" : null }));
  element("edited").hidden = !isAsked || !Object.keys(edits).length;
}

async function showWelcome(form, signal) {
  element("purpose").textContent = form.purpose;
  element("how").textContent = form.command === "link" && !setup.ontologies.length ? `${form.how} This workspace has none: put an OBO file into its folder “vocabularies”.` : form.how;
  element("examples").replaceChildren();
  const examples = await answerTo(`site/${form.command}/examples`, {}, signal).catch(() => []);
  if (!signal.aborted) element("examples").replaceChildren(...examples.map(([words, question]) => make("li", {}, make("a", { href: addressOf(form, question) }, words))));
}

function clearResult() {
  shown?.requests.abort();
  shown = null;
  element("answer").replaceChildren();
  element("take").hidden = element("changed").hidden = true;
}

// A result that is being replaced takes no clicks. While only names are unticked, it still does.
function setWaits(changes) {
  const { answer, upload, isTick } = Object.assign(waits, changes);
  const isBusy = answer || upload;
  element("answer").ariaBusy = String(isBusy);
  element("answer").inert = element("take").inert = upload || (answer && !isTick);
  element("status").textContent = isBusy ? "Searching…" : "";
}

// Returns what puts the reader back at the same box of the same row, on the same spot of the screen.
function keptPlace() {
  const box = element("answer").contains(document.activeElement) && document.activeElement.name ? document.activeElement : null;
  const [top, scrolled] = [box?.closest(".opened")?.getBoundingClientRect().top, scrollY];
  const height = element("answer").offsetHeight;
  return () => {
    element("answer").style.minHeight = height + "px"; // The papers come later.
    const again = box && [...element("answer").querySelectorAll(".names input")].find((each) => each.name === box.name);
    again?.focus({ preventScroll: true });
    scrollTo(0, again ? scrollY + again.closest(".opened").getBoundingClientRect().top - top : scrolled);
  };
}

function goToAnswer(takesFocus) {
  const isBelowForm = element("answer").offsetLeft < element("question").offsetWidth;
  const opened = element("answer").querySelector(".row:has([aria-expanded=true])");
  if (takesFocus) element("answer").querySelector("h1").focus({ preventScroll: true });
  if (opened || takesFocus) (opened ?? (isBelowForm ? element("answer") : document.body)).scrollIntoView();
}

// `isNew` asks the server even if the tab has an answer. `isTick` keeps the result usable meanwhile.
async function follow({ isNew = false, isTick = false } = {}) {
  const state = stateInAddress();
  const { form, question, isAsked } = state;
  asking.abort();
  const { signal } = (asking = new AbortController());
  uploadsEnded = showForm(state);
  showTabs();
  document.title = [question[form.fields[0].name], form.tab, "litrank"].filter((part) => typeof part === "string").join(" · ");
  element("welcome").hidden = isAsked;
  element("error").hidden = true;
  element("corpus").ariaBusy = "true";
  if (!isAsked || shown?.form !== form) clearResult();
  setWaits({ answer: isAsked, upload: false, isTick });
  try {
    if (!isAsked) showWelcome(form, signal);
    else if (!isNew && shown?.follow && isFor(shown.answer, question)) shown.follow();
    else {
      if (isNew || !isFor(answers.get(form), question)) answers.set(form, { ...(await answerTo(`site/${form.command}/table`, question, signal)), question });
      const [answer, requests, putBack] = [answers.get(form), new AbortController(), keptPlace()];
      clearResult();
      setWaits({ answer: false });
      element("answer").style.minHeight = "";
      shown = { form, answer, requests, follow: showResult(form, answer, requests.signal) };
      element("take").hidden = false;
      if (isTick) putBack();
      else goToAnswer(isNew);
    }
  } catch (error) {
    if (signal.aborted) return;
    clearResult();
    complain(error);
  }
  setWaits({ answer: false });
  showCorpus();
}

// Uses a name again, or leaves it out. It starts from the address, so that quick changes add up.
function tick(name, isUsed) {
  const { form, question, edits, view } = stateInAddress();
  const without = [...(question.without ?? []).filter((each) => each !== name), ...(isUsed ? [] : [name])];
  setAddress(addressOf(form, { ...question, without }, { edits, view }), true);
  follow({ isTick: true });
}

element("question").onsubmit = async (event) => {
  event.preventDefault();
  const { signal } = asking;
  setWaits({ upload: true });
  await uploadsEnded();
  if (signal.aborted) return; // The reader has gone elsewhere meanwhile.
  setWaits({ upload: false });
  const { form, question, isAsked, values, view } = stateInAddress();
  if (!event.target.reportValidity()) return;
  if (!Object.keys(values).length) return complain({ message: "Type a topic first.", status: 400 });
  const isSame = same(values, question);
  if (isAsked) setAddress(addressOf(form, question, { view })); // Back then gives the old form too.
  if (!isSame) setAddress(addressOf(form, values), true);
  follow({ isNew: true });
};
for (const button of document.querySelectorAll(".again")) button.onclick = () => follow({ isNew: true });
element("tabs").append(...setup.forms.map((form) => make("a", { id: "tab-" + form.command }, form.tab)));
addEventListener("addresschange", showTabs);
addEventListener("popstate", () => follow());
addEventListener("focus", () => showCorpus());
follow();

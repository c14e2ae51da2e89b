// Asking the server, and its messages in the words of the page.
const setup = JSON.parse(document.getElementById("setup").textContent);
const element = (id) => document.getElementById(id);
const TYPING_PAUSE_MS = 200;
const STATUS_MESSAGES = {
  401: "The server no longer takes this token, as after a restart. Reload the page, and enter the new one.",
  413: "That is more than the server, or a proxy before it, takes. Use a shorter list.",
  503: "The server is busy. Try again in a moment.",
};

async function post(path, body = {}, signal) {
  const request = { method: "POST", body: body instanceof ArrayBuffer ? body : JSON.stringify(body), signal };
  const response = await fetch(path, request).catch((error) => {
    throw signal?.aborted ? error : new Error("The server cannot be reached. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  const { status } = response;
  const { error } = status === 401 ? {} : await response.json().catch(() => ({}));
  const message = error ? inSiteWords(error) : (STATUS_MESSAGES[status] ?? `The server failed (${status}). Try again; its log says why.`);
  throw Object.assign(new Error(message), { status });
}

const answerTo = async (...request) => (await post(...request)).json();

// Returns what calls `ask(signal)` after a pause in typing, and gives up the call before.
function latestOnly(ask) {
  let asking = new AbortController();
  return (pause = TYPING_PAUSE_MS) => {
    asking.abort();
    const { signal } = (asking = new AbortController());
    setTimeout(() => signal.aborted || ask(signal), pause);
  };
}

const withoutPastedFiles = (text) => text.replace(/\b(?:targets|via|key_phrases|synonyms|terms)\.txt\b/g, "the pasted list");

// Messages name an option as Python or the command line does. Here it goes by its label.
function inSiteWords(message) {
  const { fields } = stateInAddress().form;
  const worded = withoutPastedFiles(message)
    .replace(/; run `litrank download genes`.* as the key `via`/, "; give a list as `via=`")
    .replace(/; `litrank check`.*/, "; check the spelling, and the column of names")
    .replace(/`([a-z_]+)=([^`]*)`|(?<=^| )--(no-)?([a-z-]+)/g, (whole, name, value, no, flag) => {
      const field = fields.find((each) => each.name === name || each.flag === "--" + flag);
      const setting = no || value === "False" ? "No" : value === "True" ? "" : value;
      return field ? `“${field.label}${setting ? ": " + setting : ""}”` : whole;
    })
    .replace(/^hindsight: the columns later_\* and borne_out/, "the columns “later papers” and “borne out”")
    .replace(/\ba key phrase\b/g, "a topic")
    .replace(/\bdocument(?=s?\b)/g, "paper");
  return worded.replace(/^[a-z]+:? /, (word) => word[0].toUpperCase() + word.slice(1));
}

// A tab's whole state is its address: `#rank?key_phrase=fever&targets=drugs&view.sort=-ratio`.
// Plain names are the question that was asked, and a pasted list is `targets.text`. `view.` is how
// its result is looked at. `edits` has what was changed in the form since, and is not asked yet.
const LIST_PARTS = ["text", "file", "upload"];
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function addressOf(form, question, { edits = {}, view = [] } = {}) {
  const parameters = new URLSearchParams();
  for (const { name } of form.fields) {
    const value = question[name] ?? [];
    if (Array.isArray(value)) for (const each of value) parameters.append(name, each);
    else if (typeof value === "object") for (const part of LIST_PARTS.filter((part) => part in value)) parameters.set(`${name}.${part}`, value[part]);
    else parameters.set(name, value);
  }
  if (Object.keys(edits).length) parameters.set("edits", JSON.stringify(edits));
  for (const [name, value] of view) parameters.append(name, value);
  return joinedAddress(form.command, parameters);
}

function questionIn(form, parameters) {
  const question = {};
  for (const { name, control } of form.fields) {
    const text = parameters.get(name);
    const parts = LIST_PARTS.filter((part) => parameters.has(`${name}.${part}`));
    if (control === "list" && parts.length) question[name] = Object.fromEntries(parts.map((part) => [part, parameters.get(`${name}.${part}`)]));
    else if (text === null) continue;
    else if (control === "several" || control === "names") question[name] = parameters.getAll(name);
    // What is no number and no truth value goes to the server as it is, to be refused there.
    else if (control === "number") question[name] = text && Number.isFinite(+text) ? +text : text;
    else if (control === "flag" || control === "either") question[name] = /^(true|false)$/.test(text) ? text === "true" : text;
    else question[name] = text;
  }
  return question;
}

function editsIn(parameters) {
  try {
    return { ...JSON.parse(parameters.get("edits")) };
  } catch {
    return {}; // A link that was cut short still gives its question.
  }
}

// Before any question, a form starts with the first vocabulary or ontology that suits it.
function startOf(form) {
  const targets = ["genes", ...setup.vocabularies].find((name) => setup.vocabularies.includes(name));
  return Object.fromEntries(form.fields.filter((field) => field.main).map(({ name }) => [name, { targets, ontology: setup.ontologies[0] }[name]]));
}

function stateInAddress() {
  const [command, parameters] = addressParts();
  const form = setup.forms.find((each) => each.command === command) ?? setup.forms[0];
  const [question, edits] = [questionIn(form, parameters), editsIn(parameters)];
  const isAsked = Object.keys(question).length > 0;
  const unedited = isAsked ? question : startOf(form);
  // Going through an address gives each value the type that its control expects.
  const values = questionIn(form, new URLSearchParams(addressOf(form, { ...unedited, ...edits }).split("?")[1]));
  return { form, question, isAsked, edits, unedited, values, view: [...parameters].filter(([name]) => name.startsWith("view.")) };
}

function setFormValue(name, value) {
  const { form, question, edits, unedited, view } = stateInAddress();
  if (same(value, unedited[name])) delete edits[name];
  else edits[name] = value ?? null;
  setAddress(addressOf(form, question, { edits, view }));
}

// The other tabs' addresses last as long as the browser's own tab.
const storageKey = (form) => `litrank ${location.pathname} ${form.command}`;

function rememberAddress() {
  try {
    sessionStorage.setItem(storageKey(stateInAddress().form), location.hash);
  } catch {} // The browser may have no room, or forbid it. The history still has the address.
}

// A tab that has no state yet starts with the present topic, and with no other option.
function addressOfTab(other) {
  const { form, values } = stateInAddress();
  const [mine, theirs] = [form.fields[0], other.fields[0]];
  const topic = mine.control === "term" && theirs.control === "term" && values[mine.name];
  let kept;
  try {
    kept = other === form ? location.hash : sessionStorage.getItem(storageKey(other));
  } catch {}
  return kept?.includes("?") ? kept : addressOf(other, {}, { edits: topic ? { [theirs.name]: topic } : {} });
}

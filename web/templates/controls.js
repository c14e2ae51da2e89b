// A control for each kind of option. Each is given its field and the question's value for it, and
// returns its elements and `read`, which gives the value, or undefined for the default.
const setup = JSON.parse(document.getElementById("setup").textContent);
const PLACEHOLDERS = { since: "any year", until: "any year" };
const [PASTE, UPLOAD] = ["/paste", "/upload"]; // No vocabulary's name has a slash.

const option = (value, text = value) => make("option", { value }, text);

function select(options, value) {
  const element = make("select", {}, ...options);
  // A link may name a vocabulary that this server lacks, and the answer then says so.
  if (value && ![...element.options].some((each) => each.value === value)) element.append(option(value));
  if (value !== undefined) element.value = value;
  return element;
}

function listControl(field, value) {
  const none = field.main ? "No list: suggest terms" : "None";
  const vocabularies = [...setup.vocabularies, ...setup.ontologies].map((name) => option(name));
  const options = [
    ...(field.required ? [] : [option("", none)]),
    ...(vocabularies.length ? [make("optgroup", { label: "Vocabularies" }, ...vocabularies)] : []),
    option(PASTE, "Paste a list…"),
    option(UPLOAD, "Upload a file…"),
  ];
  const source = select(options, typeof value === "string" ? value : value && (value.upload ? UPLOAD : PASTE));
  const text = make("textarea", { rows: 6, placeholder: "One term a line", ariaLabel: field.label + ", pasted", value: value?.text ?? "" });
  const file = make("input", { type: "file", ariaLabel: field.label + ", as a file" });
  const about = make("p", { className: "about" }, value?.upload ? `Using ${value.file}` : "Text, CSV or Excel");
  let uploaded = value?.upload ? value : undefined;
  file.onchange = () => (uploaded = undefined);
  source.onchange = () => {
    text.hidden = source.value !== PASTE;
    file.hidden = about.hidden = source.value !== UPLOAD;
    text.required = !text.hidden;
    file.required = !file.hidden && !uploaded;
  };
  source.onchange();

  async function read() {
    if (source.value === PASTE) return text.value ? { text: text.value } : undefined;
    if (source.value !== UPLOAD) return source.value || undefined;
    const [chosenFile] = file.files;
    if (chosenFile) uploaded ??= await (await post("api/lists?file=" + encodeURIComponent(chosenFile.name), chosenFile)).json();
    return uploaded;
  }
  return { elements: [source, text, file, about], read };
}

function namesControl(field, names = []) {
  const kept = new Set(names);
  const input = make("input", { placeholder: "Add a name" });
  const chips = names.map((name) => {
    const chip = make("button", { type: "button", className: "chip", ariaLabel: `Match ${name} again` }, name + " ×");
    chip.onclick = () => {
      kept.delete(name);
      chip.form.requestSubmit();
    };
    return chip;
  });
  const read = () => {
    const all = [...kept, input.value.trim()].filter(Boolean);
    return all.length ? all : undefined;
  };
  return { elements: [...chips, input], input, read };
}

function severalControl(field, chosen = field.default) {
  const boxes = field.choices.map((value) => make("input", { type: "checkbox", value, checked: chosen.includes(value) }));
  const read = () => {
    const values = boxes.filter((box) => box.checked).map((box) => box.value);
    return String(values) === String(field.default) || !values.length ? undefined : values;
  };
  return { elements: boxes.map((box) => make("label", { className: "choice" }, box, box.value)), read };
}

const single = (input, read) => ({ elements: [input], read: () => read(input) });

function choiceControl(field, value) {
  const usual = field.default ?? "";
  const options = [...(usual ? [] : [option("", "Automatic")]), ...field.choices.map((each) => option(each))];
  return single(select(options, value ?? usual), (input) => (input.value === usual ? undefined : input.value));
}

const CONTROLS = {
  list: listControl,
  names: namesControl,
  several: severalControl,
  text: (field, value = "") =>
    single(make("input", { value, required: field.required, placeholder: PLACEHOLDERS[field.name] ?? "" }), (input) => input.value.trim() || undefined),
  number: (field, value = "") =>
    single(make("input", { type: "number", step: "any", value, placeholder: field.default ?? "" }), (input) => (input.value ? +input.value : undefined)),
  flag: (field, value) => single(make("input", { type: "checkbox", checked: value === true }), (input) => input.checked || undefined),
  either: (field, value) =>
    single(select([option("", "Automatic"), option("true", "Yes"), option("false", "No")], String(value ?? "")), (input) => (input.value ? input.value === "true" : undefined)),
  choice: choiceControl,
  ontology: (field, value) =>
    single(select(setup.ontologies.length ? setup.ontologies.map((name) => option(name)) : [option("", "This server has none")], value), (input) => input.value || undefined),
};

function control(field, value) {
  const made = CONTROLS[field.control](field, value);
  const input = made.input ?? made.elements[0];
  const help = field.main || !field.help ? "" : make("p", { className: "about" }, field.help);
  const className = "field " + field.name;
  if (field.control === "several") {
    return { ...made, field, element: make("fieldset", { className }, make("legend", {}, field.label), ...made.elements) };
  }
  input.id = "option-" + field.name;
  const label = make("label", { htmlFor: input.id }, field.label);
  if (field.control === "flag") label.prepend(input);
  const elements = field.control === "flag" ? [] : made.elements;
  return { ...made, field, input, element: make("div", { className }, label, ...elements, help) };
}

// A question in the address: `#rank?key_phrase=fever&targets=drugs`. A pasted list is `targets.text`.
function addressOf(form, question) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(question)) {
    if (Array.isArray(value)) for (const each of value) parameters.append(name, each);
    else if (typeof value === "object") for (const part in value) parameters.set(`${name}.${part}`, value[part]);
    else parameters.set(name, value);
  }
  return `#${form.command}${parameters.size ? "?" : ""}${parameters}`;
}

function questionIn(form, parameters) {
  const question = {};
  for (const { name, control } of form.fields) {
    const text = parameters.get(name);
    const parts = ["text", "file", "upload"].filter((part) => parameters.has(`${name}.${part}`));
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

// A tab's form. Each control is given its field, its value and `set`, which puts a new value into the
// address. The default is undefined.
const PLACEHOLDERS = { since: "any year", until: "any year", first_year: "any year" };
const option = (value, text = value) => make("option", { value }, text);

function select(options, value) {
  const element = make("select", {}, ...options);
  // A link may name a vocabulary that this server lacks, and the answer then says so.
  if (value && ![...element.options].some((each) => each.value === value)) element.append(option(value));
  if (value !== undefined) element.value = value;
  return element;
}

function namesControl(field, names = []) {
  const chip = (name) => make("button", { type: "button", className: "chip", ariaLabel: `Match ${name} again`, onclick: () => tick(name, true) }, name + " ×");
  return { elements: names.map(chip), isGroup: true };
}

function severalControl(field, chosen = field.default, set) {
  const boxes = field.choices.map(([value]) => make("input", { type: "checkbox", value, checked: chosen.includes(value) }));
  function oninput() {
    const values = boxes.filter((box) => box.checked).map((box) => box.value);
    boxes[0].setCustomValidity(!values.length && field.default.length ? "Tick one at least." : "");
    set(same(values, field.default) || !values.length ? undefined : values);
  }
  return { elements: boxes.map((box, at) => make("label", { className: "choice", oninput }, box, field.choices[at][1])), isGroup: true };
}

// A control of one element, from what makes it and what reads it.
const single = (made, read) => (field, value, set) => {
  const input = made(field, value);
  input.oninput = () => set(read(input, field));
  return { elements: [input] };
};

const typed = (field, value = "", more) =>
  make("input", { value, required: field.required, placeholder: field.required ? "" : (PLACEHOLDERS[field.name] ?? field.default ?? ""), ...more });
const CONTROLS = {
  term: termControl,
  list: listControl,
  names: namesControl,
  several: severalControl,
  text: single(typed, (input) => input.value.trim() || undefined),
  number: single((field, value) => typed(field, value, { type: "number", step: "any" }), (input) => (input.value ? +input.value : undefined)),
  flag: single((_, value) => make("input", { type: "checkbox", checked: value === true }), (input) => input.checked || undefined),
  either: single(
    (_, value) => select([option("", "Automatic"), option("true", "Yes"), option("false", "No")], String(value ?? "")),
    (input) => (input.value ? input.value === "true" : undefined),
  ),
  choice: single(
    (field, value) => select([...(field.default ? [] : [option("", "Automatic")]), ...field.choices.map((each) => option(...each))], value ?? field.default ?? ""),
    (input, field) => (input.value === (field.default ?? "") ? undefined : input.value),
  ),
  ontology: single(
    (_, value) => Object.assign(select(setup.ontologies.length ? setup.ontologies.map((name) => option(name)) : [option("", "This server has none")], value), { required: true }),
    (input) => input.value || undefined,
  ),
};

function fieldElement(field, { elements, isGroup }) {
  const className = `field ${field.name} ${field.main ? "main" : ""}`;
  if (isGroup) return make("fieldset", { className, hidden: !elements.length }, make("legend", {}, field.label), ...elements);
  const [input] = elements;
  input.id = "option-" + field.name;
  const label = make("label", { htmlFor: input.id }, field.label);
  const help = field.help ? make("p", { className: "about" }, field.help) : "";
  if (field.control !== "flag") return make("div", { className }, label, ...elements, help);
  label.prepend(input);
  return make("div", { className: className + " flag" }, label, help);
}

// Returns what waits until every upload of the form has ended.
function showForm({ form, values }) {
  const [root, focused] = [element("question"), document.activeElement.id];
  const wasOpen = root.querySelector("details")?.open && root.name === form.command;
  const fields = form.fields.filter((field) => field.control !== "column");
  const controls = fields.map((field) =>
    CONTROLS[field.control](field, values[field.name], (value) => {
      setFormValue(field.name, value);
      if (setup.selection.includes(field.name)) for (const each of controls) each.refresh?.();
    }),
  );
  const inView = (field) => field.main || field.control === "names" || (field.control === "list" && field.name in values);
  const elements = (wanted) => fields.flatMap((field, at) => (inView(field) === wanted ? fieldElement(field, controls[at]) : []));
  const used = fields.filter((field) => !inView(field) && field.name in values).length;
  const summary = make("summary", {}, used ? `More options (${used} in use)` : "More options");
  root.name = form.command;
  root.replaceChildren(...elements(true), make("button", { type: "submit", id: "ask" }, "Search"), make("details", { open: wasOpen }, summary, ...elements(false)));
  if (focused) element(focused)?.focus({ preventScroll: true });
  for (const each of controls) each.refresh?.(0);
  return () => Promise.all(controls.map((each) => each.ready?.()));
}

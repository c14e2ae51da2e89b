// A field for a list: a vocabulary, pasted text or a file. It says at once what was recognised.
const [PASTE, UPLOAD] = ["/paste", "/upload"]; // No vocabulary's name has a slash.
const LONGEST_PASTE = 200_000; // The address holds it, and browsers limit that.
const NO_LIST = { targets: "Any terms that its papers use", via: "Genes, diseases and drugs" };

function recognised({ size, first, kinds, unknown, near }) {
  const known = Object.entries(kinds).map(([kind, count]) => counted(count, KINDS[kind] ?? "name with synonyms", KINDS[kind] ? kind : "names with synonyms"));
  const names = near.map(([name, meant]) => (meant ? `${name} (${meant}?)` : name)).join(", ") + (unknown > near.length ? ", …" : "");
  return [
    `${counted(size, "term")}: ${first.map((name) => shortened(name)).join(", ")}${size > first.length ? ", …" : "."}`,
    known.length ? ` Recognised: ${known.join(", ")}.` : "",
    unknown ? ` Not recognised, so matched as typed: ${names}` : "",
  ].join("");
}

async function upload(file) {
  if (file.size > setup.mostUploadedBytes) throw new Error(`A file may have ${setup.mostUploadedBytes / 1e6} MB at most. Save only the column of names.`);
  const content = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name} cannot be read. Choose it again.`)));
  return answerTo("api/lists?file=" + encodeURIComponent(file.name), content);
}

function listControl(field, value, set) {
  const vocabularies = [...setup.vocabularies, ...setup.ontologies].map((name) => option(name));
  const options = [
    ...(field.required ? [] : [option("", field.main ? NO_LIST[field.name] : "None")]),
    ...(vocabularies.length ? [make("optgroup", { label: "Vocabularies" }, ...vocabularies)] : []),
    option(PASTE, "Paste a list…"),
    option(UPLOAD, "Upload a file…"),
  ];
  const source = select(options, typeof value === "string" ? value : value ? (value.upload ? UPLOAD : PASTE) : field.required ? PASTE : "");
  const text = make("textarea", { rows: 5, placeholder: "A name on each line", ariaLabel: field.label + ", pasted", value: value?.text ?? "", spellcheck: false });
  const file = make("input", { type: "file", ariaLabel: field.label + ", as a file" });
  const column = make("select", { ariaLabel: "Column of names", hidden: true });
  const line = make("p", { className: "about reading-of", ariaLive: "polite" });
  let uploaded = value?.upload ? value : undefined;
  let uploading, problem;

  function showParts() {
    text.required = !(text.hidden = source.value !== PASTE);
    file.required = !(file.hidden = source.value !== UPLOAD) && !uploaded && !uploading;
  }

  // A column belongs to its list, and does not pass to the next.
  function change(refusal = "") {
    const isLong = source.value === PASTE && text.value.length > LONGEST_PASTE;
    problem = isLong ? "That is too long to paste. Upload it as a file." : refusal;
    text.setCustomValidity(isLong ? problem : "");
    const pasted = text.value.trim() && !isLong ? { text: text.value } : undefined;
    set(source.value === PASTE ? pasted : source.value === UPLOAD ? uploaded : source.value || undefined);
    if (field.column) setFormValue(field.column, undefined);
    showParts();
    refresh();
  }

  const refresh = latestOnly(async (signal) => {
    if (!source.isConnected) return;
    const { values } = stateInAddress();
    const [list, chosen] = [values[field.name], values[field.column]];
    const say = (words) => (line.textContent = list?.file && !words.startsWith(list.file) ? `${list.file}: ${words}` : words);
    if (typeof list !== "object" || !field.column) column.hidden = true;
    if (typeof list !== "object") return say(problem || (file.hidden ? "" : "Text, CSV or Excel (.xlsx)"));
    if (["synonyms", "terms"].includes(field.name)) return say(list.file ? "uploaded" : "");
    say("Reading…");
    try {
      const reading = await answerTo("site/names", { ...selectionInForm(), terms: list, column: chosen }, signal);
      const choices = reading.columns.map((name, at, all) => option(name && all.indexOf(name) === all.lastIndexOf(name) && reading.headed ? name : String(at + 1), `Names in: ${name || at + 1}`));
      column.replaceChildren(option("", reading.error ? "Choose the column of names…" : "Names in: the likeliest column"), ...choices);
      Object.assign(column, { hidden: !field.column || !choices.length, value: chosen ?? "" });
      say(reading.error ? inSiteWords(reading.error).replace(/give “Column of names”.*/, "choose it above") : recognised(reading));
    } catch (error) {
      if (!signal.aborted) say(error.message);
    }
  });

  source.onchange = text.oninput = () => change();
  column.onchange = () => {
    setFormValue(field.column, column.value || undefined);
    refresh(0);
  };
  file.onchange = async () => {
    const [chosen] = file.files;
    if (!chosen) return;
    const mine = (uploading = upload(chosen).catch((error) => ({ error })));
    line.textContent = `Sending ${chosen.name}…`;
    const { error, ...sent } = await mine;
    if (mine !== uploading || !file.isConnected) return;
    [uploaded, uploading] = [error ? undefined : sent, undefined];
    if (error) file.value = "";
    change(error?.message);
  };
  showParts();
  return { elements: [source, text, file, column, line], refresh, ready: () => uploading };
}

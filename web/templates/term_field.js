// A field for a term. It offers names as they are typed, and says how the term is read.
const KINDS = { genes: "gene", diseases: "disease", drugs: "drug" };

// The options of the form that change what a name matches. Unticked names are those of rows.
function selectionInForm() {
  const { values } = stateInAddress();
  return Object.fromEntries(setup.selection.filter((name) => name !== "without").map((name) => [name, values[name]]));
}

function readingOf({ count, entry }) {
  const papers = count ? counted(count, "paper names", "papers name") + " it" : "No paper names it";
  if (!entry) return count ? `${papers}, as typed` : `${papers}. Check the spelling and the years.`;
  return `Read as ${KINDS[entry.kind] ? `the ${KINDS[entry.kind]} ` : ""}${entry.name}, with ${counted(entry.names, "name")}. ${papers}`;
}

function termControl(field, value = "", set) {
  const list = make("ul", { id: "offers-" + field.name, className: "offers", role: "listbox", ariaLabel: "Names", hidden: true });
  const input = make("input", { value, required: field.required, role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false", spellcheck: false });
  if (field !== stateInAddress().form.fields[0]) input.placeholder = "optional";
  const line = make("p", { className: "about reading-of", ariaLive: "polite" });
  let isTyping = false;
  input.setAttribute("aria-controls", list.id);

  function highlight(chosen) {
    for (const item of list.children) item.ariaSelected = String(item === chosen);
    input.setAttribute("aria-activedescendant", chosen?.id ?? "");
  }

  function setOpen(open) {
    list.hidden = !open || !list.children.length;
    input.ariaExpanded = String(!list.hidden);
    highlight();
  }

  function close() {
    isTyping = false;
    setOpen(false);
  }

  function choose(text) {
    input.value = text;
    set(text);
    input.focus();
    close();
    refresh(0);
  }

  function offer({ text, name, kind, count }, at) {
    const about = [KINDS[kind], name.toLowerCase() !== text.toLowerCase() && name, counted(count, "paper")].filter(Boolean).join(" · ");
    return make("li", { id: `${list.id}-${at}`, role: "option", onclick: () => choose(text) }, text, make("span", { className: "about" }, about));
  }

  const refresh = latestOnly(async (signal) => {
    const term = input.value.trim();
    if (!term || !input.isConnected) return line.replaceChildren();
    try {
      const reading = await answerTo("site/term", { ...selectionInForm(), term }, signal);
      const [near] = reading.count || reading.entry ? [] : reading.offered;
      const fix = near ? [" Did you mean ", make("button", { type: "button", className: "link", onclick: () => choose(near.text) }, near.text), "?"] : [];
      line.replaceChildren(readingOf(reading), ...fix);
      list.replaceChildren(...reading.offered.filter((each) => each.text.toLowerCase() !== term.toLowerCase()).map(offer));
      setOpen(isTyping);
    } catch (error) {
      if (!signal.aborted) line.textContent = error.message;
    }
  });

  input.oninput = () => {
    isTyping = true;
    set(input.value.trim() || undefined);
    highlight();
    if (!input.value.trim()) close();
    refresh();
  };
  input.onblur = close;
  list.onmousedown = (event) => event.preventDefault(); // The field keeps the focus.
  input.onkeydown = (event) => {
    const [items, step] = [[...list.children], { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    const at = items.findIndex((item) => item.ariaSelected === "true");
    if (step && items.length) {
      setOpen(true);
      highlight(items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length));
    } else if (event.key === "Enter" && at >= 0) items[at].click();
    else return void (["Enter", "Escape"].includes(event.key) && close());
    event.preventDefault();
  };
  return { elements: [input, list, line], refresh };
}

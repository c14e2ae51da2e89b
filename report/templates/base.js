"use strict";

const LONGEST_HEADING = 40;

const number = (value) => value.toLocaleString("en");
const counted = (count, one, several = one + "s") => `${number(count)} ${count === 1 ? one : several}`;
const shortened = (text, most = LONGEST_HEADING) => (text.length > most ? text.slice(0, most - 1) + "…" : text);

// Strings become text nodes, so nothing from a corpus or a list is ever read as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A new tab keeps the reader's place among the rows.
const outsideLink = (href, text) => make("a", { href, rel: "noreferrer", target: "_blank" }, text);

// The address is `#NAME?PARAMETERS`.
function addressParts() {
  const [, name, query] = /^#?([^?]*)\??(.*)/s.exec(location.hash);
  return [name, new URLSearchParams(query)];
}

const joinedAddress = (name, parameters) => `#${name}${parameters.size ? "?" : ""}${parameters}`;

function setAddress(address, isStep = false) {
  if (address === location.hash) return;
  const whole = location.href.split("#")[0] + address;
  if (isStep) history.pushState(null, "", whole);
  else history.replaceState(history.state, "", whole);
  dispatchEvent(new Event("addresschange"));
}

// How a result is looked at: its sort, filters and open rows. Only the address holds that.
// Each part of it, such as a row, has a view of its own: `view.NOD2.order=newest`.
function viewIn(prefix) {
  const all = (name) => addressParts()[1].getAll(prefix + name);
  function set(name, ...values) {
    const [first, parameters] = addressParts();
    parameters.delete(prefix + name);
    for (const value of values.filter(Boolean)) parameters.append(prefix + name, value);
    setAddress(joinedAddress(first, parameters));
  }
  return { all, set, get: (name) => all(name)[0] ?? "", of: (part) => viewIn(`${prefix}${part}.`) };
}

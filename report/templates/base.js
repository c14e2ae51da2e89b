"use strict";

const number = (value) => value.toLocaleString("en");

// Strings become text nodes, so nothing from a corpus or a list is ever read as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The parts that plots are made of. Sizes are in the screen's pixels, so text never shrinks.
// Okabe and Ito's colours, and two more, which readers with colour blindness can tell apart.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7b6fd0", "#882255"];
const [BLUE, ORANGE, GREEN, PINK] = COLOURS;
const GREY = "#aab2bb";
const MARGIN = { left: 52, right: 16, top: 10, bottom: 42 };
const [LETTER_WIDTH, LINE_HEIGHT, REACH] = [8.2, 14, 20];
const LONGEST_LABEL = 24;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// From values to pixels, with round values to mark that lie `apart` pixels apart or more.
function scale({ low, high, isLog, isWhole }, from, to, apart) {
  const bent = isLog ? Math.log1p : (value) => value;
  const at = (value) => (high > low ? from + ((to - from) * (bent(value) - bent(low))) / (bent(high) - bent(low)) : (from + to) / 2);
  const round = Array.from({ length: 48 }, (_, n) => [1, 2, 5][n % 3] * 10 ** (Math.floor(n / 3) - 7));
  const step = round.find((each) => each >= (isWhole ? 1 : 0) && each * Math.abs(to - from) >= apart * (high - low));
  const even = () => Array.from({ length: Math.floor((high - low) / step) + 2 }, (_, n) => +((Math.floor(low / step) + n) * step).toPrecision(9));
  const ticks = [];
  for (const value of isLog ? round.filter((each) => each >= 1) : even()) {
    if (value >= low && value <= high && !(Math.abs(at(value) - at(ticks.at(-1))) < apart - 1)) ticks.push(value);
  }
  return { at, ticks };
}

// Axes. Choosing a spot goes to the row of the nearest dot, so a finger need not hit it.
function chart(width, across, up, goTo) {
  const height = width < 500 ? 290 : 320;
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const x = scale(across, left + 6, right - 6, 48);
  const y = up.isReversed ? scale(up, top + 6, bottom - 6, 24) : scale(up, bottom, top, 32);
  const svg = shape("svg", { width, height, role: "img", "aria-label": `${up.title} against ${across.title}` });
  const text = (words, attributes) => svg.appendChild(shape("text", attributes, words));
  const line = (points, attributes) => svg.append(shape("polyline", { points: points.join(" "), fill: "none", ...attributes }));
  const dots = [];
  for (const value of x.ticks) {
    line([x.at(value), top, x.at(value), bottom], { class: "grid" });
    text(value, { x: x.at(value), y: bottom + 16, class: "axis", "text-anchor": "middle" });
  }
  for (const value of y.ticks) {
    line([left, y.at(value), right, y.at(value)], { class: "grid" });
    text(value, { x: left - 5, y: y.at(value) + 4, class: "axis", "text-anchor": "end" });
  }
  text(across.title, { x: (left + right) / 2, y: height - 6, class: "axis", "text-anchor": "middle" });
  text(up.title, { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, class: "axis", "text-anchor": "middle" });

  function dot(place, [a, b], r, fill, title) {
    const [cx, cy] = [x.at(a), y.at(b)];
    dots.push({ place, cx, cy });
    svg.append(shape("circle", { cx, cy, r, fill }, shape("title", {}, title)));
  }

  // Names dots in order, each beside its dot where there is room.
  function label(places, nameOf) {
    const named = places.map((place) => dots.find((each) => each.place === place));
    const taken = named.map(({ cx, cy }) => [cx - 4, cy - 4, cx + 4, cy + 4]);
    for (const { place, cx, cy } of named) {
      const words = shortened(nameOf(place), LONGEST_LABEL);
      const size = words.length * LETTER_WIDTH;
      const spots = [[6, -7], [-6 - size, -7], [-size / 2, -19], [-size / 2, 5]]; // Right, left, above, below.
      const boxes = spots.map(([dx, dy]) => [cx + dx, cy + dy, cx + dx + size, cy + dy + LINE_HEIGHT]);
      const isFree = ([a, b, c, d]) => a >= left && c <= width && b >= 0 && d <= bottom && !taken.some(([e, f, g, h]) => a < g && c > e && b < h && d > f);
      const spot = boxes.findIndex(isFree);
      if (spot < 0) continue;
      const box = boxes[spot];
      taken.push(box);
      const [anchor, at] = spot > 1 ? ["middle", cx] : spot ? ["end", box[2]] : ["start", box[0]];
      text(words, { x: at, y: box[3] - 3, "text-anchor": anchor, class: "name" }).place = place;
    }
  }

  svg.onclick = (event) => {
    const corner = svg.getBoundingClientRect();
    const distance = ({ cx, cy }) => Math.hypot(corner.x + cx - event.clientX, corner.y + cy - event.clientY);
    const [nearest] = dots.filter((each) => distance(each) < REACH).sort((a, b) => distance(a) - distance(b));
    const place = event.target.place ?? nearest?.place;
    if (place !== undefined) goTo(place);
  };
  const path = (points, attributes) => line(points.flatMap(([a, b]) => [x.at(a), y.at(b)]), attributes);
  return { svg, dot, label, path };
}

// Entries are [name, colour]. Anything after them is a remark.
function plotKey(entries, ...remarks) {
  const swatch = ([name, colour]) => make("span", {}, make("i", { style: `background: ${colour}` }), shortened(name));
  return make("p", { className: "key" }, ...entries.map(swatch), ...remarks.filter(Boolean).map((text) => make("span", { className: "about" }, text)));
}

// Rows of { name, bars, note, choose }. A bar is a list of pieces, each [from, to, colour, title].
// They are drawn to the scale of `others`.
function barPanel(title, rows, others = rows) {
  const most = Math.max(...others.flatMap((row) => row.bars.flat().map(([, to]) => to))) || 1;
  const piece = ([from, to, colour, title = ""]) =>
    make("i", { title, style: `left: ${(100 * from) / most}%; width: ${(100 * (to - from)) / most}%; background: ${colour}` });
  const line = ({ name, bars, note, choose = null }) =>
    make(
      "div",
      { className: choose ? "bar choosable" : "bar", onclick: choose },
      make("span", { className: "name", title: name }, name),
      make("span", { className: "tracks" }, ...bars.map((pieces) => make("span", {}, ...pieces.map(piece)))),
      make("span", { className: "about", title: note }, note),
    );
  return make("div", { className: "bars" }, title ? make("b", {}, title) : "", ...rows.map(line));
}

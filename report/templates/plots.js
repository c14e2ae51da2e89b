// The plot of each kind of result, for the rows that the filters leave.
const [MOST_DOTS, NAMED_DOTS, MOST_BARS, HEAT_TARGETS, HEAT_KEYS] = [2000, 30, 12, 20, 25];
const RELATION_COLOURS = { treats: GREEN, causes: ORANGE, both: PINK };
const percent = (share) => `${+(100 * share).toPrecision(2)}%`;
const distinct = (places, valueOf) => [...Map.groupBy(places, valueOf).values()].map(([first]) => first);

function scatterPlot({ data, text, value, places, width, goTo }) {
  const shared = places.filter((at) => value("joint_count", at) > 0);
  const shown = shared.slice(0, MOST_DOTS);
  if (!shown.length) return data.size ? [plotKey([], "None of these targets shares a paper with the key phrase.")] : [];
  const point = (at) => [-value("log10_p", at), value("ratio", at)];
  const [xs, ys] = [0, 1].map((axis) => shown.map((at) => point(at)[axis]));
  const threshold = -Math.log10(data.plot.threshold);
  const [low, high] = [Math.min(threshold, ...xs) * 0.9, Math.max(threshold, ...xs) * 1.1];
  const up = { low: 0, high: Math.max(...ys) * 1.1, title: "ratio: share of its papers" };
  const plot = chart(width, { low, high, isLog: high > 50, title: "significance (−log₁₀ p)" }, up, goTo);
  function groupOf(at) {
    if (text("known", at) === "yes") return ["known answer", ORANGE];
    if (data.weak.has(at)) return ["not significant", GREY];
    const relation = text("relation", at);
    return Object.hasOwn(RELATION_COLOURS, relation) ? [relation, RELATION_COLOURS[relation]] : [data.relations && data.relations !== "pending" ? "no verdict" : "significant", BLUE];
  }
  plot.path([[threshold, 0], [threshold, up.high]], { class: "threshold" });
  for (const at of shown.toReversed()) plot.dot(at, point(at), data.weak.has(at) ? 2.5 : 4, groupOf(at)[1], text("target", at));
  const surest = shown.toSorted((a, b) => point(b)[0] - point(a)[0]).slice(0, 3);
  const known = shown.filter((at) => text("known", at) === "yes");
  plot.label([...new Set([...known, ...surest, ...shown.slice(0, NAMED_DOTS)])], (at) => text("target", at));
  const part = shown.length < shared.length && `the first ${number(shown.length)} rows`;
  return [plotKey([...new Map(shown.map(groupOf))], `dashed: p = ${data.plot.threshold.toExponential()}`, part), plot.svg];
}

function experimentPlot(rows) {
  const width = rows.width < 700 ? rows.width : Math.floor(rows.width / 2) - 16;
  const methods = Object.entries(rows.data.plot.ranks).map(([name, ranks], n) => [name, [BLUE, GREY, ORANGE][n], ranks]);
  const deepest = Math.max(20, ...methods.flatMap(([, , ranks]) => ranks)) + 1;
  const plot = chart(width, { low: 1, high: deepest, isLog: true, title: "top k" }, { low: 0, high: 1, title: "share of known answers found" });
  for (const [, stroke, ranks] of methods) {
    const found = ranks.filter(Boolean).sort((a, b) => a - b);
    const steps = found.flatMap((rank, n) => [[rank, n / ranks.length], [rank, (n + 1) / ranks.length]]);
    plot.path([[1, 0], ...steps, [deepest, found.length / ranks.length]], { stroke, "stroke-width": 2 });
  }
  return [make("div", { className: "panels" }, make("div", {}, ...scatterPlot({ ...rows, width })), make("div", {}, plotKey(methods), plot.svg))];
}

// The targets of open rows, the latest leaders, and then those that stood highest for longest.
function timelinePlot({ data, text, value, places, width, goTo, isOpen }) {
  const hasPapers = (at) => value("joint_count", at) > 0;
  const [rank, year, name] = [(at) => value("rank", at), (at) => value("year", at), (at) => text("target", at)];
  const rowsOf = Map.groupBy([...Array(data.size).keys()].filter(hasPapers), name);
  const listed = places.filter(hasPapers);
  const merit = (rows) => rows.reduce((sum, at) => sum + rank(at) ** -2, 0);
  const lasting = [...Map.groupBy(listed, name)].map(([target, rows]) => [target, merit(rows)]).sort((a, b) => b[1] - a[1]);
  const latest = listed.toSorted((a, b) => year(b) - year(a) || rank(a) - rank(b)).slice(0, 3);
  const opened = places.filter((at) => isOpen(at) && rowsOf.has(name(at)));
  const names = [...new Set([...[...opened, ...latest].map(name), ...lasting.map(([target]) => target)])].slice(0, COLOURS.length);
  const shown = names.flatMap((target) => rowsOf.get(target));
  if (!shown.length) return [];
  const across = { low: Math.min(...shown.map(year)), high: Math.max(...shown.map(year)), isWhole: true, title: "papers to the end of the year" };
  const high = Math.max(2, ...shown.map(rank));
  const plot = chart(width, across, { low: 1, high, isLog: high > 20, isWhole: true, isReversed: true, title: "rank" }, goTo);
  names.forEach((target, n) => {
    const rows = rowsOf.get(target).toSorted((a, b) => year(a) - year(b));
    rows.forEach((at, step) => {
      const before = rows[step - 1];
      if (year(before) === year(at) - 1) plot.path([before, at].map((each) => [year(each), rank(each)]), { stroke: COLOURS[n], "stroke-width": 1.6 });
      plot.dot(at, [year(at), rank(at)], 3, COLOURS[n], `${target}: ${rank(at)} in ${year(at)}`);
    });
  });
  const part = lasting.length > names.length && `${names.length} of ${number(lasting.length)}; filter or open a row to plot another`;
  return [plotKey(names.map((target, n) => [target, COLOURS[n]]), part), plot.svg];
}

function discoveryPlot({ data, text, value, places, goTo }) {
  const best = distinct(places.filter((at) => value("score", at) > 0), (at) => text("rank", at)).slice(0, MOST_BARS);
  const groupOf = (at) => (value("joint_count", at) ? ["already in a paper with A", BLUE] : ["in no paper with A", ORANGE]);
  function row(at) {
    const [score, [, colour]] = [value("score", at), groupOf(at)];
    const via = data.paths[at].map((each, position) => [data.between[each], shareOf(data, at, position)]);
    let end = 0;
    const pieces = via.map(([name, share]) => [end, (end += (score * (parseInt(share) || 0)) / 100), colour, `${name}: ${share}`]);
    const note = (text("borne_out", at) === "yes" ? "✓ borne out · " : "") + via.map(([name]) => name).join(", ");
    return { name: text("target", at), bars: [[...pieces, [Math.min(end, score), score, colour + "60", "other terms"]]], note, choose: () => goTo(at) };
  }
  return best.length ? [plotKey([...new Map(best.map(groupOf))], "a bar is the score, with a piece for each B term"), barPanel("", best.map(row))] : [];
}

function contrastPlot({ data, text, value, places, goTo }) {
  const sides = [[data.key, BLUE], [data.versus, ORANGE]];
  const rows = sides.map(([side, colour], n) => {
    function row(at) {
      const [joint, target, key, total] = ["joint", "target", "key_phrase", "total"].map((name) => value(name + "_count", at));
      const [here, there] = [joint / key, (target - joint) / (total - key)];
      return { name: text("target", at), bars: [[[0, here, colour]], [[0, there, sides[1 - n][1]]]], note: `${percent(here)} against ${percent(there)}`, choose: () => goTo(at) };
    }
    return places.filter((at) => text("key_phrase", at) === side && !data.weak.has(at)).slice(0, MOST_BARS).map(row);
  });
  const panels = rows.flatMap((best, n) => (best.length ? barPanel(`More in papers on ${shortened(sides[n][0])}`, best, rows.flat()) : []));
  return panels.length ? [plotKey(sides, "the share of each side's papers that name the target"), make("div", { className: "panels" }, ...panels)] : [];
}

function heatMap({ data, text, value, places, width, goTo }) {
  const passing = places.filter((at) => !data.weak.has(at)).sort((a, b) => value("log10_p", a) - value("log10_p", b));
  const keys = [...new Set(passing.map((at) => text("key_phrase", at)))].slice(0, Math.min(HEAT_KEYS, Math.max(2, (width - 130) / 40)));
  const columnOf = (at) => keys.indexOf(text("key_phrase", at));
  const best = passing.filter((at) => columnOf(at) >= 0).sort((a, b) => value("rank", a) - value("rank", b));
  // Each target stands with the key phrase that ranks it highest, so blocks appear.
  const rows = [...Map.groupBy(best, (at) => text("target", at))].slice(0, HEAT_TARGETS).sort((a, b) => columnOf(a[1][0]) - columnOf(b[1][0]));
  const shown = rows.flatMap(([, cells]) => cells);
  const most = Math.max(...shown.map((at) => value("ratio", at)));
  function square(at) {
    if (at === undefined) return make("td", {});
    const style = `background: color-mix(in srgb, ${BLUE} ${10 + 55 * Math.sqrt(value("ratio", at) / most)}%, transparent)`;
    return make("td", { className: "choosable", style, onclick: () => goTo(at) }, value("ratio", at) < 0.005 ? "<.01" : value("ratio", at).toFixed(2));
  }
  const line = ([target, cells]) => make("tr", {}, make("th", { title: target }, shortened(target, width < 500 ? 16 : LONGEST_HEADING)), ...keys.map((_, n) => square(cells.find((at) => columnOf(at) === n))));
  const head = make("tr", {}, make("td", {}), ...keys.map((key) => make("th", { title: key }, make("span", {}, shortened(key, LONGEST_LABEL)))));
  const about = `the ratios of ${shown.length < passing.length ? `the best ${number(shown.length)} of ` : ""}${counted(passing.length, "significant pair")}`;
  return shown.length ? [plotKey([], about), make("table", { className: "heat" }, head, ...rows.map(line))] : [];
}

function backTestPlot({ text, value, places }) {
  function row(at) {
    const colour = { discover: ORANGE, popularity: GREY, "joint count": GREY }[text("order", at)] ?? BLUE;
    const bars = [[[0, value("precision", at), colour]], [[value("precision_low", at), value("precision_high", at), colour + "70"]]];
    return { name: text("order", at), bars, note: `${text("precision", at)} (${value("times_popularity", at).toFixed(1)}×)` };
  }
  const groups = Map.groupBy(places, (at) => `${text("candidates", at)} before; later: ${text("outcome", at)}`);
  const panels = [...groups].map(([title, rows]) => barPanel(title, rows.map(row), places.map(row)));
  return panels.length ? [plotKey([], "mean average precision (times that of popularity), and under it its 95% interval"), make("div", { className: "panels" }, ...panels)] : [];
}

const PLOTS = { rank: scatterPlot, reproduce: experimentPlot, timeline: timelinePlot, discover: discoveryPlot, versus: contrastPlot, key_phrases: heatMap, backtest: backTestPlot };

// `rows` has the `places` to plot, `isOpen(place)`, and `goTo(place)`, which opens that row.
function drawPlot(figure, data, rows) {
  const text = (name, at) => data.named.get(name)?.texts[at];
  const parts = PLOTS[data.plot.kind]({ ...rows, data, text, value: (name, at) => +text(name, at), width: figure.clientWidth });
  // The filter lies below the plot, and must not move while it is typed in.
  if (document.activeElement.closest(".tools")) figure.style.minHeight = figure.offsetHeight + "px";
  figure.replaceChildren(...(parts.length || !data.size ? parts : [plotKey([], "None of these rows can be plotted.")]));
}

"use strict";
// Users' text only ever becomes text nodes. The trees' SVG was escaped when it was drawn.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const points = (fraction) => (100 * fraction).toFixed(1);
const signed = (fraction, digits) => (100 * fraction).toLocaleString("en", {
  signDisplay: "exceptZero", minimumFractionDigits: digits, maximumFractionDigits: digits,
}).replace("-", "−");
const named = (runs) => runs.map((run) => [run, data.labels[run]]);

// The reader's choices are kept with the history entry, and the page is drawn from them. Left to the
// browser, Back would restore the controls after the tables were drawn, and tell no one.
const choices = { ...history.state };
function remember(changes) {
  Object.assign(choices, changes);
  queueMicrotask(() => history.replaceState(choices, "")); // A browser may refuse; the page goes on.
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** A pattern, which may wrap only between its elements. */
const code = (pattern) =>
  element("code", "", ...pattern.split(/( )/).map((part) => (part === " " ? part : element("span", "", part))));

/** Fill a select with [value, text] pairs, and keep the reader's choice if that is still there. */
function offer(select, options, fallback = 0) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  select.value = choices[select.id];
  if (select.selectedIndex < 0) select.selectedIndex = Math.min(fallback, options.length - 1);
  select.parentElement.hidden = options.length < 2 && !select.closest("#transfer");
}

/** An example with its arguments marked, and the tokens that a pattern matches. */
function highlighted([number, ...marks]) {
  const [words, head, tail] = data.examples[number];
  const spaced = (nodes) => nodes.flatMap((node, index) => (index ? [" ", node] : [node]));
  const nodes = words.map((word, token) => (marks.includes(token) ? element("mark", "", word) : word));
  const rightFirst = [[head, "head"], [tail, "tail"]].sort(([a], [b]) => b[0] - a[0]);
  for (const [[start, end], role] of rightFirst) {
    if (start < end) nodes.splice(start, end - start, element("mark", role, ...spaced(nodes.slice(start, end))));
  }
  return spaced(nodes);
}

function setUpSignificance() {
  const baseline = byId("baseline");
  function between(run, other) {
    if (run < other) return data.differences[`${run} ${other}`];
    const [change, low, high, p] = data.differences[`${other} ${run}`];
    return [-change, -high, -low, p];
  }
  function show() {
    const chosen = Number(baseline.value);
    const runs = data.rankings.find((ranking) => ranking.includes(chosen));
    const figures = runs.map((run) => (run === chosen ? [0, 0, 0] : between(run, chosen)));
    const least = Math.min(...figures.map(([, low]) => low));
    const range = Math.max(...figures.map(([, , high]) => high)) - least || 1;
    const mark = (tag, from, to) => Object.assign(element(tag, ""), {
      style: `left:${(100 * (from - least)) / range}%;width:${(100 * (to - from)) / range}%`,
    });
    byId("differences").replaceChildren(...runs.map((run, rank) => {
      const [change, low, high, p] = figures[rank];
      const bar = element("div", "bar", mark("i", Math.min(change, 0), Math.max(change, 0)), mark("b", low, high));
      const [difference, interval, chance] = run === chosen ? ["", "the chosen run", ""]
        : [signed(change, 1), `${signed(low, 1)} to ${signed(high, 1)}`, p.toFixed(3)];
      return element("tr", run === chosen ? "total" : "", element("th", "", data.labels[run]),
        element("td", "n", element("span", p < 0.05 ? (change > 0 ? "gain" : "loss") : "even", difference)),
        element("td", "n long note", interval), element("td", "wide", bar), element("td", "n", chance));
    }));
  }
  offer(baseline, named(data.rankings.filter((ranking) => ranking.length > 1).flat()));
  baseline.addEventListener("change", show);
  show();
}

function setUpTrees() {
  const [sentence, above, below] = ["sentence", "above", "below"].map(byId);
  const gives = (parse) => [
    element("dt", "", parse.parser),
    ...["graph", "surface"].flatMap((type) => [
      element("dt", "", type),
      ...parse[type].slice(0, 3).map((pattern) => element("dd", "", code(pattern))),
    ]),
  ];
  function show() {
    const { parses, words } = data.trees[sentence.value];
    const options = parses.map((parse, index) => [index, parse.parser]);
    offer(above, options, options.length > 2 ? 1 : 0);
    offer(below, options, 2);
    const [top, bottom] = [parses[above.value], parses.length > 1 && parses[below.value]];
    byId("drawing").innerHTML = top.above + words + (bottom ? bottom.below : "");
    byId("above-gives").replaceChildren(...gives(top));
    byId("below-gives").replaceChildren(...(bottom ? gives(bottom) : []));
  }
  offer(sentence, data.trees.map((tree, index) => [index, tree.title]));
  byId("trees").addEventListener("change", show);
  show();
}

function setUpTransfer() {
  const [base, donor] = ["base", "donor"].map(byId);
  const runs = (object) => named(data.order.filter((run) => run in object));
  function total(name, scores) {
    const title = Object.assign(element("th", "", name), { colSpan: 2 });
    return element("tr", "total", title, ...scores.map((score) => element("td", "n", points(score))));
  }
  function show() {
    const transfers = data.transfers[base.value];
    const donors = runs(transfers);
    offer(donor, donors, Math.max(0, donors.findIndex(([run]) => transfers[run].rules.length)));
    const transfer = transfers[donor.value];
    const rows = transfer.rules.map(([relation, pattern, ...changes]) =>
      element("tr", "", element("td", "text", relation), element("td", "text", code(pattern)),
        ...changes.map((change) => element("td", "n", signed(change, 2)))));
    const none = Object.assign(element("td", "note", "No single pattern raises F1."), { colSpan: 5 });
    byId("transfer-rows").replaceChildren(
      total(`${data.labels[base.value]} alone`, transfer.base),
      ...(rows.length ? rows : [element("tr", "", none)]),
      total("The union of both sets", transfer.union));
  }
  offer(base, runs(data.transfers));
  byId("transfer").addEventListener("change", show);
  show();
}

function setUpPatterns() {
  const PAGE = 25;
  const [run, relation, search] = ["rules-run", "rules-relation", "search"].map(byId);
  const plain = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
  const texts = data.texts.map(plain);
  const sentences = data.examples.map(([words]) => plain(words.join(" ")));
  const headers = document.querySelectorAll("[data-sort]");
  let [rules, rows] = [null, []];

  function row(index) {
    const text = (name) => data.texts[rules[name][index]];
    const number = (name, digits) => element("td", "n", rules[name][index]?.toFixed(digits) ?? "");
    return element("tr", "", element("td", "text", text("relation")),
      element("td", "text", code(text("pattern"))),
      number("weight", 3), number("support", 0), number("precision", 3),
      element("td", "text", ...highlighted(rules.example[index])));
  }
  function turnTo(start) {
    const first = start < rows.length ? start : 0;
    const last = Math.min(first + PAGE, rows.length);
    const [from, to, all] = [first + 1, last, rows.length].map((count) => count.toLocaleString("en"));
    byId("rules").replaceChildren(...rows.slice(first, last).map(row));
    byId("shown").textContent = last ? `${from}–${to} of ${all}` : "No pattern matches.";
    byId("previous").disabled = first === 0;
    byId("next").disabled = last === rows.length;
    remember({ first });
  }
  function select(start = 0) {
    const { column, direction } = choices;
    const query = plain(search.value);
    const [inText, inSentence] = [texts, sentences].map((all) => all.map((text) => text.includes(query)));
    rows = [...rules.pattern.keys()].filter((index) =>
      (relation.value === "" || rules.relation[index] === Number(relation.value)) &&
      (inText[rules.pattern[index]] || inSentence[rules.example[index][0]]));
    if (column) {
      const keys = ["relation", "pattern"].includes(column) ? rules[column].map((at) => texts[at]) : rules[column];
      rows.sort((a, b) => direction * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
    }
    for (const button of headers) {
      const order = direction > 0 ? "ascending" : "descending";
      button.parentElement.setAttribute("aria-sort", button.dataset.sort === column ? order : "none");
    }
    turnTo(start);
  }
  function load(start) {
    rules = data.rules[run.value];
    const relations = [...new Set(rules.relation)].map((at) => [at, data.texts[at]]);
    offer(relation, [["", "all"], ...relations.sort((a, b) => a[1].localeCompare(b[1]))]);
    select(start);
  }
  headers.forEach((button) => button.addEventListener("click", () => {
    const [column, numeric] = [button.dataset.sort, button.parentElement.classList.contains("n")];
    remember({ column, direction: choices.column === column ? -choices.direction : numeric ? -1 : 1 });
    select();
  }));
  offer(run, named(data.order.filter((index) => data.rules[index])));
  search.value = choices.search ?? "";
  run.addEventListener("change", () => load());
  relation.addEventListener("change", () => select());
  search.addEventListener("input", () => select());
  byId("previous").addEventListener("click", () => turnTo(choices.first - PAGE));
  byId("next").addEventListener("click", () => turnTo(choices.first + PAGE));
  load(choices.first);
}

/** What is wider than the window says so, and can be scrolled by the keyboard. */
function markOverflow() {
  for (const box of document.querySelectorAll(".scroll")) {
    if (box.classList.toggle("overflowing", box.scrollWidth > box.clientWidth + 1)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

for (const type of ["input", "change"]) {
  addEventListener(type, ({ target }) => remember({ [target.id]: target.value }), { capture: true });
}
addEventListener("hashchange", () => remember({}));
for (const section of document.querySelectorAll("section")) {
  const link = element("a", "", section.querySelector("h2").textContent);
  document.querySelector("nav").append(Object.assign(link, { href: `#${section.id}` }));
}
for (const select of document.querySelectorAll("[data-chooses]")) {
  const panels = document.querySelectorAll(`[data-panel=${select.dataset.chooses}]`);
  const show = () => panels.forEach((panel, index) => (panel.hidden = index !== select.selectedIndex));
  offer(select, [...select.options].map((option) => [option.value, option.text]));
  select.addEventListener("change", show);
  show();
}
for (const example of document.querySelectorAll("[data-example]")) {
  example.replaceChildren(...highlighted(JSON.parse(example.dataset.example)));
}
if (byId("significance")) setUpSignificance();
if (byId("trees")) setUpTrees();
if (byId("transfer")) setUpTransfer();
if (byId("patterns")) setUpPatterns();
for (const type of ["resize", "input", "change", "click"]) addEventListener(type, markOverflow);
markOverflow();

"use strict";
// Users' text only ever becomes text nodes. The trees' SVG was escaped when it was drawn.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const points = (fraction) => (100 * fraction).toFixed(1);
const signed = (fraction) => (fraction < 0 ? "" : "+") + (100 * fraction).toFixed(2);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** A pattern, which may wrap only between its elements. */
const code = (pattern) =>
  element("code", "", ...pattern.split(/( )/).map((part) => (part === " " ? part : element("span", "", part))));

/** Fill a select with [value, text] pairs, and keep its choice if that is still there. */
function offer(select, options, fallback = 0) {
  const before = select.value;
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  select.value = before;
  if (select.selectedIndex < 0) select.selectedIndex = Math.min(fallback, options.length - 1);
  select.parentElement.hidden = options.length < 2 && !select.closest("#transfer");
}

/** A test of one token for each element of a pattern that names a word or a stem. */
function wordTests(text) {
  const words = text.split(/\s+/).filter((word) => word && !/^(\*.*|<.+|->|&&|\{.+\})$/.test(word));
  return words.map((word) => (token) =>
    word.toLowerCase().split(/(?<!\\)\|/).some((option) => {
      const stem = option.replace(/^~|(?<!\\)~$/g, "").replace(/\\(.)/g, "$1");
      if (option.endsWith("~")) return option[0] === "~" ? token.includes(stem) : token.startsWith(stem);
      return option[0] === "~" ? token.endsWith(stem) : token === stem;
    }));
}

/** The words of a stretch, with those marked that pass a test. Each test is used once. */
function markWords(stretch, tests, backwards) {
  const tokens = stretch.split(" ");
  if (backwards) tokens.reverse();
  const nodes = tokens.map((token) => {
    const found = tests.findIndex((test) => test(token.toLowerCase()));
    if (found < 0) return token;
    tests.splice(found, 1);
    return element("mark", "", token);
  });
  if (backwards) nodes.reverse();
  return nodes.flatMap((node, index) => (index ? [" ", node] : [node]));
}

/** An example such as `[$1 Ada] founded [$2 Acme]`, with its arguments and pattern marked. */
function highlighted(example, pattern) {
  const parts = example.split(/\[\$([12]) (.*?)\](?= |$)/);
  if (parts.length !== 7) return [example];
  const stretches = pattern.split(/\$[12](?::[^\s[]+)?(?:\[.*?\])?/).map(wordTests);
  // A graph pattern's words are not in sentence order, so each is looked for in every stretch.
  const unordered = / (<-|->) /.test(pattern) && stretches.flat();
  const [between, after, before] = [1, 2, 0].map((n) =>
    markWords(parts[3 * n], unordered || (stretches[n] ?? []), n === 0));
  const argument = (at) => element("mark", parts[at] === "1" ? "head" : "tail", parts[at + 1]);
  return [...before, argument(1), ...between, argument(4), ...after];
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
  const runs = (object) => Object.keys(object).map((run) => [run, data.labels[run]]);
  function total(name, scores) {
    const title = Object.assign(element("td", "", name), { colSpan: 2 });
    return element("tr", "total", title, ...scores.map((score) => element("td", "n", points(score))));
  }
  function show() {
    offer(donor, runs(data.transfers[base.value]), 2);
    const transfer = data.transfers[base.value][donor.value];
    const rows = transfer.rules.map(([relation, pattern, ...changes]) =>
      element("tr", "", element("td", "", relation), element("td", "", code(pattern)),
        ...changes.map((change) => element("td", "n", signed(change)))));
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
  const lower = data.texts.map((text) => text.toLowerCase());
  let [rules, rows, first, column, direction] = [null, [], 0, null, 1];

  function row(index) {
    const text = (name) => data.texts[rules[name][index]];
    const number = (name, digits) => element("td", "n", rules[name][index]?.toFixed(digits) ?? "");
    return element("tr", "", element("td", "", text("relation")),
      element("td", "", code(text("pattern"))),
      number("weight", 3), number("support", 0), number("precision", 3),
      element("td", "", ...highlighted(text("example"), text("pattern"))));
  }
  function turnTo(start) {
    first = start;
    const last = Math.min(first + PAGE, rows.length);
    byId("rules").replaceChildren(...rows.slice(first, last).map(row));
    byId("shown").textContent = last ? `${first + 1}–${last} of ${rows.length.toLocaleString("en")}` : "No pattern matches.";
    byId("previous").disabled = first === 0;
    byId("next").disabled = last === rows.length;
  }
  function select() {
    const query = search.value.trim().toLowerCase();
    const found = lower.map((text) => text.includes(query));
    rows = [...rules.pattern.keys()].filter((index) =>
      (relation.value === "" || rules.relation[index] === Number(relation.value)) &&
      ["pattern", "example", "relation"].some((name) => found[rules[name][index]]));
    if (column) {
      const keys = ["relation", "pattern"].includes(column) ? rules[column].map((at) => lower[at]) : rules[column];
      rows.sort((a, b) => direction * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
    }
    turnTo(0);
  }
  function load() {
    rules = data.rules[run.value];
    const relations = [...new Set(rules.relation)].map((at) => [at, data.texts[at]]);
    offer(relation, [["", "all"], ...relations.sort((a, b) => a[1].localeCompare(b[1]))]);
    select();
  }
  const headers = document.querySelectorAll("[data-sort]");
  headers.forEach((button) => button.addEventListener("click", () => {
    const numeric = button.parentElement.classList.contains("n");
    direction = column === button.dataset.sort ? -direction : numeric ? -1 : 1;
    column = button.dataset.sort;
    headers.forEach((other) => other.parentElement.removeAttribute("aria-sort"));
    button.parentElement.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    select();
  }));
  offer(run, [...data.labels.entries()].filter(([index]) => data.rules[index]));
  if (data.rules[data.best]) run.value = data.best;
  run.addEventListener("change", load);
  relation.addEventListener("change", select);
  search.addEventListener("input", select);
  byId("previous").addEventListener("click", () => turnTo(first - PAGE));
  byId("next").addEventListener("click", () => turnTo(first + PAGE));
  load();
}

for (const section of document.querySelectorAll("section")) {
  const link = element("a", "", section.querySelector("h2").textContent);
  document.querySelector("nav").append(Object.assign(link, { href: `#${section.id}` }));
}
for (const select of document.querySelectorAll("[data-chooses]")) {
  const panels = document.querySelectorAll(`[data-panel=${select.dataset.chooses}]`);
  const show = () => panels.forEach((panel, index) => (panel.hidden = index !== select.selectedIndex));
  select.addEventListener("change", show);
  show();
}
for (const example of document.querySelectorAll("[data-pattern]")) {
  example.replaceChildren(...highlighted(example.textContent, example.dataset.pattern));
}
if (byId("trees")) setUpTrees();
if (byId("transfer")) setUpTransfer();
if (byId("patterns")) setUpPatterns();

// Facts: the table, each row's evidence, and the thresholds.

import { showDocument, showMarker } from "./marker.js";
import { offerPatterns } from "./patterns.js";
import {
  counted, debounced, fill, get, h, latest, page, pager, post, relationChooser, save, select, sentence, signed, withdraw,
} from "./shared.js";

const SHOWN = [["reported", "the table"], ["unchecked", "unchecked"], ["right", "marked right"], ["wrong", "marked wrong"]];

function reasons(title, { count, rules }) {
  return h(
    "div",
    h("p.note", h("b", title), ` ${counted(count, "pattern")}`, count > rules.length && "; the heaviest:"),
    rules.map((rule) => h("p.rule", h(`span.n.${rule.weight < 0 ? "loss" : "gain"}`, signed(rule.weight)), h("code", rule.pattern))),
  );
}

function evidence(fact, { count, mentions }) {
  if (!count) return [h("p", fact.sentence), h("p.note", "This row is here for your verdict. The model does not report it.")];
  return [
    mentions.map(({ question, score, ...sides }) =>
      h(
        "div.mention",
        h("p", { dir: "auto" }, sentence(question)),
        h("p.note.actions", h("span.source", `${question.answer.document} · score ${score.toFixed(2)}`),
          h("button.quiet", { onclick: () => showDocument(question.answer) }, "Document"),
          h("button.quiet", { onclick: () => showMarker(question.answer) }, "Correct the names"),
          h("button.quiet", { onclick: () => offerPatterns(question.answer) }, "Offer a pattern")),
        h("div.pair", reasons("For", sides.for), reasons("Against", sides.against)),
      ),
    ),
    count > mentions.length && h("p.note", `And ${counted(count - mentions.length, "more mention")}.`),
  ];
}

function slider({ relation, threshold }, changed) {
  const shown = h("span.n", threshold.toFixed(2));
  const input = h("input", { type: "range", min: 0.02, max: 1, step: 0.01, value: threshold, "aria-label": `Threshold of ${relation}` });
  input.oninput = () => (shown.textContent = input.valueAsNumber.toFixed(2));
  input.onchange = () => save({ kind: "threshold", relation, value: input.value }).then(changed);
  return h("label.slider", h("span", relation), input, shown, h("span.n.count"));
}

export function factsPart() {
  const query = { words: "", shown: "reported", column: "score", descending: true, offset: 0 };
  const [rows, foot, titles, downloads] = [h("tbody"), h("div"), h("tr"), h("span.note.downloads")];
  const opened = new Map(); // the evidence that is shown, by fact
  const chooser = relationChooser(() => set({}));
  const asked = () => ({ ...query, relation: chooser.value });
  const load = latest(() => get("facts", asked()), show);
  const set = (changes) => load(Object.assign(query, { offset: 0 }, changes));
  const about = ({ head, relation, tail }) => ({ head, relation, tail });

  async function mark(fact, verdict) {
    const [best] = (await post("evidence", about(fact))).mentions;
    const answer = { ...(best?.question.answer ?? about(fact)), kind: "fact", verdict };
    await ({ right: "yes", wrong: "no" }[fact.verdict] === verdict ? withdraw(answer) : save(answer));
    await load();
  }

  function row(fact) {
    const key = JSON.stringify(about(fact));
    const details = h("tr.evidence", { hidden: !opened.has(key) }, h("td", { colSpan: 6 }, opened.get(key)));
    const opener = h("button.opener", { "aria-expanded": opened.has(key), dir: "auto" }, fact.head);
    async function toggle() {
      if (!opened.delete(key)) opened.set(key, evidence(fact, await post("evidence", about(fact))));
      fill(details.firstChild, opened.get(key));
      details.hidden = !(opener.ariaExpanded = opened.has(key));
    }
    const verdict = (name, said, sign) =>
      h(`button.verdict.${said}`, { onclick: () => mark(fact, said), title: name, "aria-label": name, "aria-pressed": fact.verdict === name }, sign);
    const cells = [
      h("td.text", opener), h("td.note", fact.relation), h("td.text", { dir: "auto" }, fact.tail),
      h("td.n", fact.score?.toFixed(2) ?? "–"), h("td.n.mentions", fact.mentions),
      h("td.n.marks", verdict("right", "yes", "✓"), verdict("wrong", "no", "✕")),
    ];
    return [h("tr.fact", { onclick: (event) => event.target.closest(".marks") || toggle() }, cells), details];
  }

  function title(column) {
    const numeric = ["score", "mentions"].includes(column);
    const descending = query.column === column ? !query.descending : numeric;
    const order = query.column !== column ? "none" : query.descending ? "descending" : "ascending";
    return h(`th.${column}${numeric ? ".n" : ""}`, { "aria-sort": order }, h("button", { onclick: () => set({ column, descending }) }, column));
  }

  function show({ count, rows: facts }) {
    if (count && query.offset >= count) return set({});
    fill(titles, ["head", "relation", "tail", "score", "mentions"].map(title), h("th"));
    fill(rows, facts.map(row));
    const none = query.words || query.shown !== "reported" ? "No fact fits this search." : "No fact is reported yet. Answer some questions, or lower a threshold.";
    fill(foot, count ? pager(count, query.offset, (offset) => set({ offset })) : h("p.empty", none));
    const link = (ending) => h("a", { href: `api/facts.${ending}?${new URLSearchParams(asked())}`, download: `facts.${ending}` }, ending.toUpperCase());
    fill(downloads, "Download", ["tsv", "csv", "xlsx"].map(link));
  }

  const search = h("input", { type: "search", placeholder: "a name, or words of a sentence", maxLength: 200 });
  search.oninput = debounced(() => set({ words: search.value }));
  const sliders = h("div.sliders", page.state.relations.map((each) => slider(each, load)));
  const note = h("p.note", "A fact is reported if its score reaches its relation's threshold. A higher one gives fewer and surer facts.");
  load();
  return {
    element: h(
      "section",
      h("details", { open: page.state.relations.length <= 6 }, h("summary", "Thresholds"), note, sliders),
      h("div.controls", h("label", "Show", select(SHOWN, query.shown, (shown) => set({ shown }))), h("label", "of", chooser), h("label.grow", "Search", search), downloads),
      h("table.facts", h("thead", titles), rows),
      foot,
    ),
    refitted: load,
    tick: () => page.state.relations.forEach((each, place) => (sliders.children[place].lastChild.textContent = counted(each.facts, "fact"))),
  };
}

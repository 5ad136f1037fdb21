// Patterns: the model's rules, a person's own, and what an edit would change.

import { findSentence } from "./marker.js";
import {
  Refusal, changes, counted, debounced, dialog, fill, get, h, latest, number, page, pager, post, relationChooser, save, select, sentence,
  showDialog, signed, withdraw,
} from "./shared.js";

const EFFECTS = [["always", "always gives the fact"], ["never", "vetoes the fact"], ["weight", "adds this weight:"], ["removed", "is removed"]];
const SAID = { always: "always", never: "veto", removed: "removed" };

/** A form for one pattern, which shows what it gains and loses while it is typed. */
function editor(relation, start, done) {
  const text = h("input.code", { value: start.pattern ?? "", placeholder: "$1 ** founded $2", spellcheck: false, autocapitalize: "off" });
  const weighed = !SAID[start.verdict ?? "always"];
  const weight = h("input.weight", { type: "number", step: "any", value: weighed ? start.verdict : 2, "aria-label": "Weight" });
  const effects = start.replaces ? EFFECTS : EFFECTS.slice(0, -1);
  const effect = select(effects, weighed ? "weight" : (start.verdict ?? "always"), () => preview());
  const [outcome, keep] = [h("div.outcome"), h("button.primary", { disabled: true }, "Save")];

  function edits() {
    const own = { kind: "pattern", relation, value: text.value.trim(), verdict: effect.value === "weight" ? weight.value : effect.value };
    return start.replaces && start.replaces !== own.value ? [{ ...own, value: start.replaces, verdict: "removed" }, own] : [own];
  }
  const refused = (error) => (error instanceof Refusal ? error : Promise.reject(error));
  const preview = latest(
    () => text.value.trim() && post("trial", { answers: edits() }).catch(refused),
    (change) => {
      weight.hidden = effect.value !== "weight";
      keep.disabled = !change.gained;
      fill(outcome, change instanceof Refusal ? h("p.failure", change.message) : change && [
        change.sampled && h("p.note", "In a sample of the documents:"),
        h("div.pair", changes(change, sentence)),
      ]);
    },
  );
  text.oninput = weight.oninput = debounced(preview, 150);
  async function onsubmit(event) {
    event.preventDefault();
    await save(...edits());
    done();
  }
  preview();
  const element = h("form", { onsubmit }, h("div.controls", h("label.grow", "Pattern", text), h("label", "It", effect, weight), keep), outcome);
  return { element, use: (pattern) => preview((text.value = pattern)) };
}

function edit(relation, start) {
  const language = h("p.note", h("code", "$1"), " is the head and ", h("code", "$2"), " the tail. ", h("code", "*"), " is one to four words, ",
    h("code", "**"), " any number, ", h("code", "found~"), " a word that starts so, and ", h("code", "in|at"), " either word.");
  showDialog(`A pattern for ${relation}`, language, editor(relation, start, () => dialog.close()).element);
  dialog.querySelector("input").focus();
}

/** Patterns for two marked names in a sentence. */
export async function offerPatterns(answer) {
  const { patterns } = await post("suggestions", answer);
  const form = editor(answer.relation, { pattern: patterns[0] }, () => dialog.close());
  const offers = patterns.map((pattern) => h("button.offer", { onclick: () => form.use(pattern) }, h("code", pattern)));
  showDialog(`A pattern for ${answer.relation}`, h("p.note", answer.sentence), h("div.actions", offers), form.element);
}

/** An example as the pattern file quotes it: `[$1 Ada] founded [$2 Acme]`. */
const example = (quote) =>
  quote.split(/(\[\$[12] .*?\])/).map((piece, place) => (place % 2 ? h(piece[2] === "1" ? "mark.head" : "mark.tail", piece.slice(4, -1)) : piece));

export function patternsPart() {
  const query = { words: "", offset: 0 };
  const [own, best, rows, foot] = [h("div.own"), h("div.best"), h("tbody"), h("div")];
  const chooser = relationChooser(() => (set({}), loadBest()), false);
  const load = latest(() => get("patterns", { ...query, relation: chooser.value }), show);
  const loadBest = latest(() => get("best", { relation: chooser.value }), showBest);
  const set = (changes) => load(Object.assign(query, { offset: 0 }, changes));
  const action = (label, onclick) => h("button.quiet", { onclick }, label);
  const mine = () => page.state.answers.pattern.filter((each) => each.relation === chooser.value);

  function row({ pattern, weight, support, example: quote }) {
    const open = (verdict) => () => edit(chooser.value, { pattern, verdict, replaces: pattern });
    return h(
      "tr",
      h("td.text", h("code", pattern), quote && h("div.note.example", example(quote))),
      h("td.n", h(weight < 0 ? "span.loss" : "span.gain", signed(weight))),
      h("td.n", number(support)),
      h("td.n.edits", action("Edit", open(weight ?? "always")), action("Veto", open("never")), action("Remove", open("removed"))),
    );
  }

  function showBest({ rows: rules }) {
    fill(best, rules.length ? rules.map(({ pattern, weight, support, example: quote }) => h(
      "div",
      h("p.rule", h("span.cause", weight < 0 ? "unless" : counted(support, "fact")), h("code", pattern),
        action("Make it mine", () => edit(chooser.value, { pattern, verdict: weight < 0 ? "never" : "always" }))),
      h("div.note.example", example(quote)),
    )) : h("p.note", "None yet, as the model finds too few facts."));
  }

  function show({ count, rows: rules }) {
    const written = new Set(mine().map((each) => each.value));
    fill(own, mine().length ? mine().map((each) => h(
      "p.rule",
      h("span.cause", SAID[each.verdict] ?? signed(Number(each.verdict))),
      h("code", each.value),
      action("Edit", () => edit(each.relation, { pattern: each.value, verdict: each.verdict, replaces: each.value })),
      action("Take back", () => withdraw(each)),
    )) : h("p.note", "None yet. Yours survive every refit."));
    fill(rows, rules.filter((rule) => !written.has(rule.pattern)).map(row));
    fill(foot, count ? pager(count, query.offset, (offset) => set({ offset })) : h("p.empty", "No pattern has this text."));
  }

  const search = h("input", { type: "search", placeholder: "part of a pattern", maxLength: 200 });
  search.oninput = debounced(() => set({ words: search.value }));
  const refitted = () => (load(), loadBest());
  refitted();
  return {
    element: h(
      "section",
      h("div.controls", h("label", "Patterns of", chooser),
        h("button.primary", { onclick: () => edit(chooser.value, {}) }, "Add a pattern"),
        h("button", { onclick: () => findSentence(chooser.value) }, "Start from a sentence")),
      h("h3", "Your rules"),
      own,
      h("h3", "Best patterns"),
      h("p.note", "A few rules that sum up what the model finds."),
      best,
      h("h3", "All that it learned"),
      h("p.note", "The weights of the patterns that match add up to a fact's score. Support counts the facts that a pattern matches."),
      h("div.controls", h("label.grow", "Search", search)),
      h("table.patterns", h("thead", h("tr", h("th", "pattern"), h("th.n", "weight"), h("th.n", "support"), h("th"))), rows),
      foot,
    ),
    refitted,
  };
}

// Teach: the questions, and what the answers changed.

import { questionCard } from "./card.js";
import { changes, counted, fill, get, h, number, page, relationChooser, statement } from "./shared.js";

export function teachPart() {
  const chooser = relationChooser(() => card.reload());
  const card = questionCard({
    kind: "sentence",
    lead: "Does this sentence say that",
    load: async () => (await get("question", { relation: chooser.value })).question,
    nothing: () => [
      h("h3", "There is nothing to ask"),
      h("p.note", "Every pair of names with fitting types has an answer, or the text has none. Look at the ",
        h("a", { href: "#facts" }, "facts"), ", or at the types of the ", h("a", { href: "#relations" }, "relations"), "."),
    ],
  });
  const [progress, changed] = [h("tbody"), h("div.changed")];

  function tick() {
    const { relations, change } = page.state;
    fill(progress, relations.map((each) => h("tr", h("th", each.relation), h("td.n", number(each.answers)), h("td.n", number(each.facts)))));
    const answers = relations.reduce((sum, each) => sum + each.answers, 0);
    fill(
      changed,
      h("h3", "What the last answer changed"),
      !change
        ? h("p.note", answers ? `The model has learned from ${counted(answers, "answer")}.` : "The model refits after each answer. Twenty a relation help, and a hundred help much more.")
        : change.gained.count + change.lost.count
          ? h("div.pair", changes(change, statement))
          : h("p.note", "No fact was gained or lost."),
    );
  }

  const table = h("table", h("thead", h("tr", h("th", "relation"), h("th.n", "answers"), h("th.n", "facts"))), progress);
  return {
    element: h("section.split", h("div", h("div.controls", h("label", "Ask about", chooser)), card.element, changed), h("aside", table)),
    keys: card.keys,
    tick,
    refitted: () => card.isEmpty() && card.reload(),
  };
}

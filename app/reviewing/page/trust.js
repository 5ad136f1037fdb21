// Trust: each relation's precision, from a random sample of its facts.

import { questionCard } from "./card.js";
import { fill, get, h, number, relationChooser } from "./shared.js";

const percent = (share) => `${Math.round(100 * share)}%`;

function row({ relation, facts, checked, estimate, low, high }) {
  const [bar, line] = [h("i"), h("b")];
  bar.style.width = percent(estimate ?? 0);
  Object.assign(line.style, { left: percent(low), width: percent(high - low) });
  return h(
    "tr",
    h("th", relation),
    h("td.n", checked ? h("strong", percent(estimate)) : "–"),
    h("td.n.long.note", checked ? `${Math.floor(100 * low)}–${Math.ceil(100 * high)}%` : ""),
    h("td.wide", checked > 0 && h("div.bar", bar, line)),
    h("td.n", number(checked)),
    h("td.n", number(facts)),
  );
}

export function trustPart() {
  const rows = h("tbody");
  const chooser = relationChooser(() => card.reload());
  const card = questionCard({
    kind: "sample",
    lead: "Is it right, by this document, that",
    async load() {
      const { relations, question } = await get("trust", { relation: chooser.value });
      fill(rows, relations.map(row));
      return question;
    },
    nothing: () => h("h3", "No reported fact is left to check"),
  });
  const titles = [h("th", "relation"), h("th.n", "precision"), h("th.n.long", "95% interval"), h("th.wide"), h("th.n", "checked"), h("th.n", "facts")];
  return {
    element: h(
      "section",
      h("p", "These facts are drawn at random from the table. Your verdicts measure how many are right, and the model never learns from them."),
      h("div.controls", h("label", "Check", chooser)),
      card.element,
      h("div.scroll", h("table.stacked.precision", h("thead", h("tr", titles)), rows)),
      h("p.note", "Thirty verdicts give about ±18 points, and a hundred ±10. When the table changes, the sample follows it, and may need a few more."),
    ),
    keys: card.keys,
    refitted: () => card.isEmpty() && card.reload(),
  };
}

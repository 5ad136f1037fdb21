// Any sentence: finding it, reading its document, and marking two names in it.

import { offerPatterns } from "./patterns.js";
import { counted, debounced, dialog, fill, get, h, latest, page, post, relationNamed, save, select, showDialog } from "./shared.js";

const ROLES = ["head", "tail"];
const choice = (place, relation) =>
  h("button.sentence", { dir: "auto", onclick: () => showMarker({ ...place, relation }) }, place.sentence);

export async function showDocument({ document, sentence, relation }) {
  const { sentences, here, before, after } = await post("document", { document, sentence });
  const more = (count) => count > 0 && h("p.note", `… ${counted(count, "more sentence")}`);
  const shown = sentences.map((each) => choice({ document, sentence: each }, relation));
  showDialog(document, h("p.note", "Choose a sentence to mark a fact that was missed."), h("div.document", more(before), shown, more(after)));
  shown[here]?.classList.add("here");
  shown[here]?.focus();
}

export function findSentence(relation) {
  const [search, found] = [h("input", { type: "search", maxLength: 200 }), h("div.document")];
  search.oninput = debounced(latest(
    () => get("sentences", { words: search.value }),
    ({ sentences }) => fill(found, sentences.length ? sentences.map((each) => choice(each, relation)) : h("p.empty", "No sentence has all these words.")),
  ));
  showDialog("Find a sentence", h("div.controls", h("label.grow", "With the words", search)), found);
  search.focus();
}

/** Lets a person set the spans and types of two names. `given` may have them, as a question does. */
export async function showMarker(given, saved) {
  const { tokens, names } = await post("tokens", { sentence: given.sentence, document: given.document });
  const words = ({ first, last }) => tokens.slice(first, last + 1).map((token, place) => (place ? token.space : "") + token.text).join("");
  const nameAt = (token) => names.find((each) => each.first <= token && token <= each.last);
  const spanOf = (role) => {
    const [start, end] = [given[`${role}_start`], given[`${role}_start`] + [...given[role]].length];
    const inside = tokens.flatMap((token, place) => (token.start >= start && token.start < end ? [place] : []));
    return inside.length ? { first: inside[0], last: inside.at(-1), type: given[`${role}_type`] } : null;
  };
  const found = Object.fromEntries(ROLES.map((role) => [role, given[role] ? spanOf(role) : null]));
  const spans = structuredClone(found);
  const relation = select(page.state.relations.map((each) => [each.relation]), given.relation);
  const [text, fields, actions] = [h("p.tokens", { dir: "auto" }), h("div"), h("div.actions")];
  const types = h("datalist", { id: "types" }, page.state.types.map((value) => h("option", { value })));
  let role = "head";
  let anchor = null; // the first word of a span whose last is yet to be chosen

  const isSame = (one, other) => one && other && one.first === other.first && one.last === other.last;
  const isComplete = () => spans.head && spans.tail && (spans.head.last < spans.tail.first || spans.tail.last < spans.head.first);
  const corrections = () => ROLES.map((each) => [spans[each], found[each]])
    .filter(([span, was]) => span?.type && ![was, ...names].some((each) => isSame(each, span) && each.type === span.type))
    .map(([span]) => ({ kind: "name", document: given.document, sentence: given.sentence, head: words(span), head_type: span.type }));

  function choose(token) {
    const type = spans[role]?.type ?? nameAt(token)?.type ?? relationNamed(relation.value)[`${role}_types`][0] ?? "";
    const whole = !spans[role] && nameAt(token); // One click takes a name that was found.
    spans[role] = whole ? { ...whole } : { first: Math.min(anchor ?? token, token), last: Math.max(anchor ?? token, token), type };
    anchor = whole || anchor !== null ? null : token;
    if (anchor === null && !spans.tail) role = "tail";
    draw();
    text.querySelectorAll("button")[token].focus();
  }

  function answer() {
    const marked = { kind: "sentence", document: given.document, sentence: given.sentence, relation: relation.value };
    for (const each of ROLES) {
      Object.assign(marked, { [each]: words(spans[each]), [`${each}_start`]: tokens[spans[each].first].start, [`${each}_type`]: spans[each].type });
      if (isSame(spans[each], found[each])) marked[`${each}_name`] = given[`${each}_name`];
    }
    return marked;
  }

  const keep = (answers) => async () => {
    await save(...corrections(), ...answers());
    dialog.close();
    saved?.();
  };

  function drawActions() {
    fill(
      actions,
      h("button.primary", { disabled: !isComplete(), onclick: keep(() => [{ ...answer(), verdict: "yes" }]) }, "Save as a fact"),
      h("button", { disabled: !corrections().length, onclick: keep(() => []) }, "Save the names only"),
      h("button", { disabled: !isComplete(), onclick: () => offerPatterns(answer()) }, "Offer a pattern"),
    );
  }

  function draw() {
    fill(text, tokens.map((token, place) => {
      const own = ROLES.find((each) => spans[each]?.first <= place && place <= spans[each].last);
      return [token.space, h(`button.token${own ? `.${own}` : nameAt(place) ? ".name" : ""}`, { onclick: () => choose(place) }, token.text)];
    }));
    fill(fields, ROLES.map((each) => {
      const type = h("input", { value: spans[each]?.type ?? "", list: "types", disabled: !spans[each], "aria-label": `Type of the ${each}` });
      type.oninput = () => drawActions((spans[each].type = type.value.trim()));
      const activate = () => draw(([role, anchor] = [each, null]));
      return h(
        "div.controls.side",
        h("button.role", { "aria-pressed": role === each, onclick: activate }, `Set the ${each}`),
        spans[each] ? h(`mark.${each}`, words(spans[each])) : h("span.note", "not chosen"),
        h("label", "type", type),
      );
    }));
    drawActions();
  }

  draw();
  const help = h("p.note", "Click a name's first word, then its last. A corrected name is found in all the documents from then on.");
  showDialog("Mark the names", help, text, fields, types, h("div.controls", h("label", "Relation", relation)), actions);
}

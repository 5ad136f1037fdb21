// Relations: those that there are, and a form for another.

import { Refusal, counted, fill, h, page, relationNamed, save, select, withdraw } from "./shared.js";

export function relationsPart() {
  const isFirst = !page.state.relations.length;
  const types = [...page.state.types.map((name) => [name]), ["", "any"]];
  const name = h("input", { required: true, placeholder: "acquired", pattern: ".*\\S.*" });
  const [head, tail] = [0, 1].map((place) => select(types, (types[place] ?? types[0])[0]));
  const phrases = h("input", { placeholder: "$1 bought $2|$1 took over $2" });
  const symmetric = h("input", { type: "checkbox" });
  const [problem, list] = [h("p.failure", { hidden: true }), h("div")];

  const addedAs = (relation) => page.state.answers.relation.find((answer) => answer.relation === relation);

  // A further phrase must not bring the form's first types, which would join the relation's own.
  name.oninput = () => {
    const [known, added] = [relationNamed(name.value.trim()), addedAs(name.value.trim())];
    if (!known) return;
    head.value = added?.head_type ?? known.head_types[0] ?? "";
    tail.value = added?.tail_type ?? known.tail_types[0] ?? "";
    symmetric.checked = known.symmetric;
  };

  async function onsubmit(event) {
    event.preventDefault();
    const said = { relation: name.value, head_type: head.value, tail_type: tail.value, value: phrases.value };
    const earlier = addedAs(said.relation.trim());
    if (earlier?.value) said.value = `${earlier.value}|${said.value}`;
    try {
      await save({ kind: "relation", ...said, verdict: symmetric.checked ? "yes" : "no" });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return Object.assign(problem, { hidden: false, textContent: error.message });
    }
    problem.hidden = true;
    name.value = phrases.value = "";
    if (isFirst) location.hash = "#teach";
  }

  function described(each) {
    const added = addedAs(each.relation);
    const sides = [each.head_types, each.tail_types].map((side) => side.join(" or ") || "any");
    return h(
      "div.described",
      h("p.row", h("span", h("strong", each.relation), h("span.note", ` ${sides.join(each.symmetric ? " ↔ " : " → ")} · ${counted(each.facts, "fact")}`)),
        added && h("button.quiet", { onclick: () => withdraw(added) }, "Take back")),
      h("p.actions", each.phrases.map((phrase) => h("code", phrase))),
      !each.candidates && h("p.note", "No sentence has two names of these types."),
    );
  }

  const refitted = () => fill(list, page.state.relations.map(described));
  refitted();
  const field = (label, input) => h("label", h("span", label), input);
  const form = h(
    "form.card.fields",
    { onsubmit },
    field("Name", name),
    h("div.pair", field(["Type of the head, ", h("mark.head", "$1")], head), field(["Type of the tail, ", h("mark.tail", "$2")], tail)),
    field("How a sentence might say it; | separates phrases", phrases),
    h("label.check", symmetric, "It holds both ways, as being married does"),
    problem,
    h("button.primary", "Add the relation"),
  );
  const welcome = [h("h1", "What do you want to find?"), h("p", `There are ${counted(page.state.sentences, "sentence")} to search. Describe a relation, and then teach it by yes and no.`)];
  const another = [list, h("h3", "Add a relation, or a phrase to one")];
  return { element: h("section.narrow", isFirst ? welcome : another, form), refitted };
}

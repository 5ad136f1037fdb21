// One question at a time, for teaching and for checking a sample.

import { showDocument, showMarker } from "./marker.js";
import { fill, h, keyed, page, save, sentence, statement, withdraw } from "./shared.js";

/** `load` gives the next question; `kind` is that of its answer. */
export function questionCard({ kind, lead, load, nothing }) {
  const element = h("div.card.question", { "aria-live": "polite" });
  const given = []; // in this tab, each with its question
  let question, working;

  // A second key before the next question is shown would answer one that nobody has seen.
  const alone = (action) => async (...values) => {
    if (working) return;
    working = element.ariaBusy = true;
    await action(...values).finally(() => (working = element.ariaBusy = false));
  };
  const next = async () => show(await load());
  const decide = alone(async (verdict) => {
    if (!question) return;
    const answer = { ...question.answer, kind, verdict };
    await save(answer);
    given.push([answer, question]);
    await next();
  });
  const undo = alone(async () => {
    const [answer, asked] = given.at(-1) ?? [page.state.answers[kind].at(-1)];
    if (!answer) return;
    await withdraw(answer);
    if (!given.pop()) page.state.answers[kind].pop();
    if (asked) show(asked);
    else await next();
  });
  const keys = {
    y: () => decide("yes"),
    n: () => decide("no"),
    s: () => decide("skip"),
    u: undo,
    d: () => question && showDocument(question.answer),
    e: () => question && kind === "sentence" && showMarker(question.answer, alone(next)),
  };
  const button = (style, label, key) => h(`button${style}`, { onclick: keys[key] }, keyed(label, key.toUpperCase()));

  function show(asked) {
    question = asked;
    if (!question) return fill(element, nothing(), h("div.actions", button(".quiet", "Undo", "u")));
    // A sample judges a row of the table, so a wrong link of a name must show.
    const { head, tail, head_name, tail_name } = question.answer;
    const names = kind === "sample" ? [head_name || head, tail_name || tail] : question.names;
    fill(
      element,
      h("p.note.row", h("span.cause", question.answer.relation), h("span.source", question.answer.document)),
      h("p.sentence", { dir: "auto" }, sentence(question)),
      h("p.asked", h("span.note", lead), h("span", { dir: "auto" }, statement({ ...question, names }), "?")),
      h("div.actions.verdicts", button(".yes", "Yes", "y"), button(".no", "No", "n"), button("", "Skip", "s")),
      h("div.actions", button(".quiet", "Undo", "u"), button(".quiet", "Document", "d"),
        kind === "sentence" && button(".quiet", "Correct the names", "e")),
    );
  }

  const reload = alone(next);
  reload();
  return { element, keys, reload, isEmpty: () => !question };
}

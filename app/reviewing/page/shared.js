// What every part of the page uses. Users' text only ever becomes text nodes, never markup.

export const page = { state: null, relation: "", poll() {} };

/** An element, from a name such as "button.primary", any properties, and its children. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.includes("-") || key === "list") element.setAttribute(key, value);
      else element[key] = value;
    }
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export class Refusal extends Error {}

async function send(path, options) {
  const response = await fetch(`api/${path}`, options);
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Refusal(reply.error), { status: response.status });
  return reply;
}

export const get = (path, query = {}) => send(`${path}?${new URLSearchParams(query)}`);
export const post = (path, body = {}) =>
  send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** Resolves once the answers are on the disk. */
export async function save(...answers) {
  await post("answers", { answers });
  page.poll();
}

export async function withdraw(answer) {
  await post("withdraw", answer);
  page.poll();
}

/** A function that shows what `load` gives, unless a later call has overtaken it. */
export function latest(load, show) {
  let calls = 0;
  return async (...given) => {
    const call = ++calls;
    const result = await load(...given);
    if (call === calls) show(result);
  };
}

export function debounced(action, wait = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, wait);
  };
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const signed = (weight) => (weight === null ? "always" : `${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(2)}`);
export const relationNamed = (name) => page.state.relations.find((each) => each.relation === name);
export const keyed = (label, key) => [label, h("kbd", { "aria-hidden": "true" }, key)];

export const sentence = (question) => question.pieces.map(([text, role]) => (role ? h(`mark.${role}`, text) : text));

/** A relation's phrase, with the two names in it. */
export function statement({ phrase, names }) {
  const marks = { $1: h("mark.head", names[0]), $2: h("mark.tail", names[1]) };
  return phrase.split(/(\$[12])/).map((piece, place) => (place % 2 ? marks[piece] : piece));
}

export function select(options, value, onchange) {
  const element = h("select", options.map(([key, label]) => h("option", { value: key }, label ?? key)));
  element.value = value;
  element.onchange = () => onchange?.(element.value);
  return element;
}

/** Chooses the relation that all the parts of the page show. */
export function relationChooser(onchange, orAll = true) {
  const names = page.state.relations.map((each) => [each.relation]);
  const chosen = relationNamed(page.relation) ? page.relation : orAll ? "" : names[0][0];
  const chooser = select(orAll ? [["", "all relations"], ...names] : names, chosen, (name) => {
    page.relation = name;
    chooser.blur(); // Or it would take the keys.
    onchange(name);
  });
  chooser.setAttribute("aria-label", "Relation");
  return chooser;
}

export function pager(count, offset, turn, size = 50) {
  if (count <= size) return h("p.note", counted(count, "row"));
  return h(
    "p.pager",
    h("button", { disabled: !offset, onclick: () => turn(offset - size) }, "Previous"),
    h("span.note", ` ${number(offset + 1)}–${number(Math.min(offset + size, count))} of ${number(count)} `),
    h("button", { disabled: offset + size >= count, onclick: () => turn(offset + size) }, "Next"),
  );
}

/** The facts that a refit or an edit gains and loses. */
export function changes(change, show) {
  return [["gained", "gain", "+"], ["lost", "loss", "−"]].map(([kind, colour, sign]) =>
    h(
      `div.${kind}`,
      h("h3", h(`span.${colour}`, sign + number(change[kind].count)), `  ${kind}`),
      h("ul.plain", change[kind].facts.map((each) => h("li", show(each)))),
    ),
  );
}

export const dialog = document.querySelector("dialog");

export function showDialog(title, ...content) {
  const close = h("button.quiet", { onclick: () => dialog.close() }, keyed("Close", "Esc"));
  fill(dialog, h("div.row", h("h2", title), close), content);
  if (!dialog.open) dialog.showModal();
}

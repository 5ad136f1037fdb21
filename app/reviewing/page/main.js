// The frame: the state of the review, the part that is shown, and the keyboard.

import { factsPart } from "./facts.js";
import { patternsPart } from "./patterns.js";
import { relationsPart } from "./relations.js";
import { Refusal, counted, dialog, fill, get, h, page, post } from "./shared.js";
import { teachPart } from "./teach.js";
import { trustPart } from "./trust.js";

const PARTS = { teach: teachPart, facts: factsPart, patterns: patternsPart, trust: trustPart, relations: relationsPart };
const STAGES = {
  start: "Starting", read: "Reading the documents", tokenise: "Finding sentences", "find entities": "Finding names",
  link: "Linking names", label: "Looking for the known facts", tag: "Parsing", parse: "Parsing",
};
const GONE = "The server does not answer. All that the page confirmed is saved: run `relsift review` again to go on.";
const [main, nav, trouble, status, finish] = ["main", "nav", "#trouble", "#status", "#finish"].map((name) =>
  document.querySelector(name),
);
let part, shownAs, timer, over, complaint;

function complain(message) {
  trouble.hidden = !message;
  trouble.textContent = message ?? "";
}

function notice(title, ...content) {
  part = shownAs = null;
  fill(main, h("section.notice", h("h1", title), content));
}

function render(refitted) {
  const { state } = page;
  const usable = state.relations?.length > 0;
  nav.hidden = finish.hidden = !usable;
  document.querySelector("#about").textContent = state.relations
    ? `${state.folder} · ${counted(state.documents, "document")}`
    : state.folder;
  status.textContent = !state.relations ? "" : state.busy ? "Saved, refitting…" : "All saved";
  complain(complaint || (state.relations && state.error));
  if (!state.relations && state.error) {
    return notice("The review cannot start", h("p.failure", state.error), h("p.note", "Mend that, and run `relsift review` again."));
  }
  if (!state.relations || (!usable && state.busy)) {
    const waiting = h("p.note", "Large collections take a few minutes. This page goes on by itself.");
    return notice(`${STAGES[state.stage] ?? "Learning patterns"}…`, h("progress"), waiting);
  }
  const name = !usable ? "relations" : Object.hasOwn(PARTS, location.hash.slice(1)) ? location.hash.slice(1) : "teach";
  const key = JSON.stringify([name, state.relations.map((each) => each.relation)]);
  if (key !== shownAs) {
    [shownAs, part] = [key, PARTS[name]()];
    fill(main, part.element);
    for (const link of nav.children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  } else if (refitted) part.refitted?.();
  part.tick?.();
}

let polls = 0;
page.poll = async () => {
  const call = ++polls;
  clearTimeout(timer);
  const state = await get("state").catch((error) => error);
  if (over || call !== polls) return;
  if (state instanceof Error) {
    status.textContent = "Not connected";
    complain(state instanceof Refusal ? state.message : GONE);
  } else {
    const refitted = state.version !== page.state?.version;
    page.state = state;
    render(refitted);
  }
  timer = setTimeout(page.poll, state.busy ? 120 : 1500);
};

finish.onclick = async () => {
  Object.assign(finish, { disabled: true, textContent: "Writing the model…" });
  await post("finish").finally(() => Object.assign(finish, { disabled: false, textContent: "Finish" }));
  over = nav.hidden = finish.hidden = status.hidden = true;
  const { folder } = page.state;
  notice(
    "The model is written",
    h("p", "Find facts in new documents:"),
    h("pre", `relsift extract ${folder}/model DOCUMENTS --facts-out facts.tsv`),
    h("p", "Or go on teaching later:"),
    h("pre", `relsift review ${folder}`),
  );
};

addEventListener("hashchange", () => page.state && !over && render(false));
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain((complaint = event.reason instanceof TypeError ? GONE : `That did not work: ${event.reason.message}`));
});
for (const kind of ["click", "keydown"]) addEventListener(kind, () => (complaint = null), true);
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=range], [type=checkbox]), select, textarea");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (dialog.open) return key === "d" && dialog.querySelector(".document") && dialog.close();
  if (part?.keys?.[key]) {
    event.preventDefault();
    part.keys[key]();
  }
});
page.poll();

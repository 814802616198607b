// Thumbnails to search and filter.

import { address, baseName, go, redirect } from "../shared/address.js";
import { counted, fill, h, prose, select } from "../shared/dom.js";
import { fitting, GridView } from "../shared/grid.js";
import { command } from "../shared/keys.js";
import { ask } from "../shared/server.js";
import { draftsSent } from "../task/work.js";

const TITLES = {
  "arc1-train": "ARC-AGI-1 training",
  "arc2-new": "ARC-AGI-2, new training tasks",
  "arc2-train": "ARC-AGI-2 training",
  "arc1-eval": "ARC-AGI-1 evaluation",
  "arc2-eval": "ARC-AGI-2 evaluation",
  library: "Library programs",
  tutorial: "Tutorial examples",
  drafts: "Your drafts",
  new: "Your drafts",
};
const FILTERS = {
  "Any output size": {
    "Same size": (card) => card.size === "same",
    "Smaller output": (card) => card.size === "smaller",
    "Larger output": (card) => card.size === "larger",
  },
  "Any grid size": {
    "Up to 10×10": (card) => card.side <= 10,
    "Up to 20×20": (card) => card.side <= 20,
    "Over 20×20": (card) => card.side > 20,
  },
  "Any progress": {
    "Not begun": (card) => !card.state,
    "With a draft": (card) => card.state === "draft",
    "Solved by you": (card) => card.state === "solved",
    "In the library": (card) => card.source,
  },
};
const BATCH = 30; // cards made at a time, as the end of the list comes near
const views = new Map(); // by shelf: its filters, its scroll position and the tasks that were shown
let lastShelf;

/** `given` names the TASKS of the command line. */
export function shelfTitle(shelf, given) {
  if (shelf === "given") return `From ${given}`;
  return Object.hasOwn(TITLES, shelf) ? TITLES[shelf] : baseName(shelf);
}

/** In the order of the gallery, as it was filtered. */
export async function tasksOf(shelf) {
  return views.get(shelf)?.ids ?? (await ask("cards", { shelf })).cards.map((card) => card.id);
}

export async function showGallery(root, signal, shelf) {
  await draftsSent();
  const overview = await ask("shelves", {}, signal);
  const isFirstVisit = !location.hash;
  if (isFirstVisit && overview.only) return redirect("task", "given", overview.only);
  const { given, sets } = overview, first = sets.includes(given) ? given : given ? "given" : "arc1-train";
  shelf ||= lastShelf ?? first;
  const { cards, problems } = await ask("cards", { shelf }, signal);
  if (shelf !== "library") lastShelf = shelf;
  document.title = `${shelfTitle(shelf, given)} · arcsearch`;
  if (!views.has(shelf)) views.set(shelf, { words: "", choices: {}, scroll: 0, made: BATCH });
  const view = views.get(shelf), withRules = ["library", "tutorial"].includes(shelf);
  const categories = [...new Set(cards.map((card) => card.category))].filter(Boolean).sort();
  const byCategory = Object.fromEntries(categories.map((name) => [name, (card) => card.category === name]));
  const filters = Object.entries({ ...categories.length ? { "Any folder": byCategory } : {}, ...FILTERS });

  const list = h("div", { class: `cards ${withRules ? "wide" : ""}` }), end = h("p", { class: "empty" });
  const count = h("span", { class: "count muted", role: "status" });
  const scroller = h("div", { class: "scroller" }, welcome(shelf), troubles(problems), list, end);
  let shown = [];

  function grow(length) {
    list.append(...shown.slice(list.children.length, length).map((card) => cardElement(shelf, card, withRules)));
    view.made = Math.max(BATCH, list.children.length);
    nearEnd.unobserve(end); // so that it tells again if the end is still near
    if (list.children.length < shown.length) nearEnd.observe(end);
  }

  function filter(length = BATCH) {
    const words = view.words.toLowerCase().split(/\s+/);
    const tests = filters.map(([name, options]) => options[view.choices[name]]).filter(Boolean);
    shown = cards.filter((card) => {
      const text = `${card.name} ${card.category} ${card.source}`.toLowerCase();
      return words.every((word) => text.includes(word)) && tests.every((test) => test(card));
    });
    view.ids = shown.map((card) => card.id);
    count.textContent = `${shown.length < cards.length ? `${shown.length} of ` : ""}${counted(cards.length, "task")}`;
    fill(end, !shown.length && (cards.length ? "No task matches." : "Nothing is here yet. Try New task, or Open."));
    list.replaceChildren();
    grow(length);
  }

  const nearEnd = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && grow(view.made + BATCH), {
    root: scroller,
    rootMargin: "600px",
  });
  signal.addEventListener("abort", () => {
    view.scroll = scroller.scrollTop;
    nearEnd.disconnect();
  });
  const search = h("input", {
    type: "search",
    value: view.words,
    "aria-label": "Search",
    placeholder: "Search names, rules and primitives",
    title: command("find", () => search.select(), signal).title,
    oninput: () => (view.words = search.value, filter()),
    onkeydown: (event) => event.key === "Enter" && list.firstChild?.click(),
  });
  const known = [first, ...sets, "library", "tutorial", "drafts"];
  const shelves = [...new Set([...known, shelf])].map((name) => [name, shelfTitle(name, given)]);
  const choosers = filters.map(([name, options]) => {
    const choices = [["", name], ...Object.keys(options).map((text) => [text, text])];
    return select(name, choices, view.choices[name] ?? "", (choice) => (view.choices[name] = choice, filter()));
  });
  const collection = select("Collection", shelves, shelf, (name) => go("gallery", name));
  fill(root, h("div", { class: "bar filters" }, collection, search, choosers, count), scroller);
  filter(view.made);
  scroller.scrollTop = view.scroll;
}

function welcome(shelf) {
  if (shelf === "library") {
    return h("p", { class: "welcome muted" }, "Model-written programs. Each opens with its task.");
  }
  const tutorial = h("a", { href: address("learn", "tutorial") }, "Start with the tutorial");
  const words = "Each task shows a rule by a few pairs of grids. Pick one, and write its rule as a program. ";
  return h("p", { class: "welcome muted" }, words, tutorial, ".");
}

function troubles(problems) {
  const items = problems.slice(0, 200).map((text) => h("li", {}, prose(text)));
  const summary = h("summary", {}, `${counted(problems.length, "problem")} in reading the files`);
  return problems.length > 0 &&
    h("details", { class: "notice", open: problems.length <= 3 }, summary, h("ul", {}, items));
}

function cardElement(shelf, card, withRule) {
  const [input, output] = card.grids.map((rows, index) => {
    const cells = rows.map((row) => [...row].map(Number));
    return new GridView(["input", "output"][index]).show({ cells }, fitting(cells, 90, 90, 18));
  });
  const rule = withRule && card.source.match(/^# *(?:\S+: )?(.*)/)?.[1];
  const badge = card.state && h("span", { class: `pill ${card.state === "solved" ? "good" : ""}` }, card.state);
  return h(
    "a",
    { class: "card", href: address("task", shelf, card.id), title: [card.category, card.name].join(" ").trim() },
    h("div", { class: "thumbnails" }, h("div", {}, input), h("span", { class: "muted" }, "›"), h("div", {}, output)),
    h("div", { class: "row spread" }, h("span", { class: "name" }, card.name), badge),
    rule && h("p", { class: "rule" }, rule),
  );
}

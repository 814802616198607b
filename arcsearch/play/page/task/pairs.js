// Every pair: its input, what is expected, what the program gives, and the difference.

import { button, counted, fill, h, prose, select } from "../shared/dom.js";
import { fitting, GridView, legible, sizeText } from "../shared/grid.js";
import { vocabulary } from "../shared/server.js";
import { change, settings, watch } from "../shared/settings.js";

const ZOOMS = [["0.5", "Small"], ["1", "Fit width"], ["1.5", "Large"], ["2.05", "Larger"], ["4", "Largest"]];
const SPACING = 96; // pixels of a row that are not grids

export class PairsPane {
  #outputs = [];
  #isStale = true;
  #rows = [];
  #fits = false;

  constructor(work, signal) {
    this.work = work;
    this.verdict = h("div", { class: "verdict row grow", role: "status" });
    this.list = h("div", { class: "scroller pairs" });
    const views = vocabulary.abstractions.map((name) => [name, name]);
    const objects = select("Objects", views, settings.abstraction, (abstraction) => change({ abstraction }));
    const zoom = select("Size", ZOOMS, settings.zoom, (zoom) => change({ zoom: Number(zoom) }));
    const title = "Point at a cell to see its object, as objects(input, …) finds it";
    const tools = [h("label", { title }, "Objects ", objects), h("label", {}, "Size ", zoom)];
    this.element = h("div", { class: "results" }, h("div", { class: "row tools" }, this.verdict, tools), this.list);
    const resizing = new ResizeObserver(() => this.list.clientWidth !== this.width && this.#draw());
    resizing.observe(this.list);
    signal.addEventListener("abort", () => resizing.disconnect());
    watch(() => this.#draw(), signal);
    work.on("reveal", () => this.#draw(), signal);
  }

  /** For a task that may have changed. */
  rebuild() {
    [this.#outputs, this.#isStale] = [[], true];
    this.#rows = this.work.pairs.map((pair) => new Row(pair.name, () => this.work.reveal(true)));
    fill(this.list, this.#rows.map((row) => row.element));
    this.#draw();
  }

  /** With null, the last outputs stay, faded. */
  showOutputs(outputs) {
    [this.#outputs, this.#isStale] = [outputs ?? this.#outputs, !outputs];
    this.#draw();
    if (outputs) this.work.judge(this.#fits);
  }

  /** Outline a value on each input. */
  outline(patchesByPair) {
    this.#rows.forEach((row, index) => row.outline(patchesByPair[index] ?? []));
  }

  #draw() {
    if (!this.element.isConnected) return;
    this.width = this.list.clientWidth;
    const room = Math.floor((this.width - SPACING) / 4), pairs = this.work.pairs;
    const side = (cells) => legible(Math.floor(fitting(cells, room, innerHeight / 3) * settings.zoom));
    this.list.style.setProperty("--room", `${room}px`);
    this.list.classList.toggle("stale", this.#isStale);
    const marks = this.#rows.map((row, index) => row.show(pairs[index], this.#outputs[index], side));
    const tally = (part) => marks.filter((mark, index) => pairs[index].part === part && mark !== null);
    const pill = (found, text) => h("span", { class: `pill ${found.every(Boolean) ? "good" : "bad"}` }, text);
    const [train, test] = [tally("train"), tally("test")], score = (found) => `${found.filter(Boolean).length} of`;
    this.#fits = !this.#isStale && train.every(Boolean);
    fill(
      this.verdict,
      this.#isStale ? h("span", { class: "pill" }, "Not run") : [
        pill(train, `${this.#fits ? "✓ " : ""}Fits ${score(train)} ${counted(train.length, "training pair")}`),
        test.length > 0 && pill(test, `Right on ${score(test)} ${counted(test.length, "test")}`),
      ],
    );
  }
}

class Row {
  #patches = [];

  constructor(name, reveal) {
    this.reveal = reveal;
    this.mark = h("span");
    this.slots = Object.fromEntries(
      ["input", "expected", "actual", "difference"].map((part) => [part, new Slot(name, part)]),
    );
    const figures = Object.values(this.slots).map((slot) => slot.element);
    const halves = [figures.slice(0, 2), figures.slice(2)].map((half) => h("div", { class: "figures" }, half));
    const heading = h("h2", {}, name, this.mark);
    this.element = h(
      "section",
      { class: "pair", "aria-label": name },
      heading,
      h("div", { class: "figures" }, halves),
    );
  }

  outline(patches) {
    const { view } = this.slots.input;
    if (!view.picture || !(patches.length || this.#patches.length)) return;
    view.picture.patches = this.#patches = patches;
    view.paint();
  }

  /** Whether it is right; null if that cannot be told. */
  show({ input, output: expected, isHidden }, outcome, side) {
    const { slots } = this, actual = outcome?.grid;
    slots.input.draw({ cells: input, patches: this.#patches }, side);
    if (expected) slots.expected.draw({ cells: expected }, side);
    else slots.expected.say(isHidden ? button("Show", { onclick: this.reveal }) : "Not known");
    if (actual) slots.actual.draw({ cells: actual }, side);
    else if (!outcome) slots.actual.say("");
    else {slots.actual.say(
        [outcome.fault, ...outcome.details ?? []].map((line) => h("p", {}, prose(line))),
        "bad fault",
      );}

    let wrong = outcome?.fault && "failed";
    if (!expected || !actual) slots.difference.say("");
    else if (sizeText(expected) !== sizeText(actual)) {
      wrong = "wrong size";
      slots.difference.say(`${sizeText(actual)}, but ${sizeText(expected)} is expected`, "bad");
    } else {
      const cells = expected.map((line, row) =>
        line.map((color, column) => color === actual[row][column] ? -1 : color)
      );
      const count = cells.flat().filter((color) => color >= 0).length, patches = [{ at: [0, 0], cells }];
      wrong = count > 0 && `${counted(count, "cell")} wrong`;
      if (wrong) slots.difference.draw({ cells: expected, actual, dim: true, patches }, side, "in expected colors");
      else slots.difference.say("✓ None", "good");
    }
    const isRight = outcome && expected ? !wrong : null;
    this.mark.className = `mark ${wrong ? "bad" : "good"}`;
    this.mark.textContent = wrong ? `✕ ${wrong}` : isRight ? "✓ right" : "";
    return isRight;
  }
}

class Slot {
  constructor(pair, part) {
    this.view = new GridView(`${pair} ${part}`);
    this.note = h("span", { class: "muted" });
    this.box = h("div", { class: "box" });
    const caption = h("figcaption", {}, `${part[0].toUpperCase()}${part.slice(1)} `, this.note);
    this.element = h("figure", { class: part }, caption, this.box);
  }

  /** Most reruns leave inputs and expected grids as they were. */
  draw(picture, side, note = sizeText(picture.cells)) {
    const look = `${side(picture.cells)} ${settings.digits} ${devicePixelRatio}`;
    const isSame = this.view.canvas.parentNode && look === this.look && picture.cells === this.view.picture.cells;
    if (isSame && !picture.dim) return;
    [this.look, this.note.textContent] = [look, note];
    const canvas = this.view.show(picture, side(picture.cells));
    if (!canvas.parentNode) fill(this.box, canvas);
  }

  say(content, kind = "") {
    this.note.textContent = "";
    fill(this.box, h("div", { class: `placeholder ${kind}` }, content));
  }
}

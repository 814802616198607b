// The search: its four buttons, its progress, and the programs that it offers.

import { LANGUAGE } from "../code/language.js";
import { button, counted, fill, h, isCancellation, prose, select } from "../shared/dom.js";
import { command } from "../shared/keys.js";
import { stream } from "../shared/server.js";
import { change, settings, watch } from "../shared/settings.js";

const KINDS = {
  solve: ["Find a program", "Searching for a program", "looks for a whole program, whatever you have written."],
  fill: ["Fill holes", "Filling the holes", "works out each `?`, as in `input |> paint(?, yellow)`."],
  repair: ["Repair", "Repairing the program", "makes a small change to a program that nearly fits."],
  step: ["Next step", "Looking for a next step", "suggests stages to add, after which fewer cells are wrong."],
};
const TIMES = [2, 10, 30, 120].map((seconds) => [seconds, `${seconds} s`]);

export class SearchPanel {
  #running = null;
  #offers = [];
  #before = null; // the program as it was until an offer was taken

  constructor(work, editor, bringForward, signal) {
    Object.assign(this, { work, editor, bringForward, signal });
    this.head = h("div", { class: "row head" });
    this.list = h("div", { class: "scroller offers" });
    const guide = Object.values(KINDS).map(([label, , what]) => h("p", {}, h("b", {}, label), " ", prose(what)));
    this.element = h("div", { class: "search" });
    const begin = () => (this.#showOffers([]), fill(this.element, h("div", { class: "guide muted" }, guide)));
    begin();
    work.on("task", begin, signal); // the offers were verified on other pairs
    work.on("source", () => this.#markTaken(), signal);
    watch(() => this.#offers.length && setTimeout(() => this.#showOffers(this.#offers)), signal);
  }

  get isBusy() {
    return Boolean(this.#running);
  }

  buttons(signal) {
    signal.addEventListener("abort", () => this.#running?.abort());
    const starters = Object.entries(KINDS).map(([kind, [label]]) =>
      button(label, command(kind, () => this.#start(kind), signal))
    );
    const time = select("Search time", TIMES, settings.seconds, (seconds) => change({ seconds: Number(seconds) }));
    time.title = "The most CPU time for a search";
    const heading = h(
      "div",
      { class: "row spread muted" },
      "Stuck? Let the computer search",
      h("label", {}, "Up to ", time),
    );
    return [heading, h("div", { class: "row starters" }, starters)];
  }

  async #start(kind) {
    this.#running?.abort();
    const running = this.#running = new AbortController(), { seconds } = settings, { train, test } = this.work.task;
    const question = {
      kind,
      source: this.editor.text,
      task: { train, test: test.map(({ input }) => ({ input })) },
      seconds,
    };
    const bar = h("progress", { max: seconds, "aria-label": "Progress" }),
      label = h("span", { role: "status" }, `${KINDS[kind][1]}…`);
    const cancel = button("Cancel", command("cancel", () => running.abort(), running.signal, true));
    this.#before = null;
    this.undo = button("Undo", { hidden: true, title: "Bring back your program", onclick: () => this.#undo() });
    fill(this.head, label, bar, cancel, this.undo);
    fill(this.element, this.head, this.list);
    this.#showOffers([]);
    this.bringForward();
    let ending;
    try {
      let used = 0;
      for await (const message of stream("search", question, AbortSignal.any([this.signal, running.signal]))) {
        bar.value = used = message.used;
        this.wrongBefore = message.wrong;
        if (JSON.stringify(message.offers) !== JSON.stringify(this.#offers)) this.#showOffers(message.offers);
      }
      const count = this.#offers.length, time = `in ${used.toFixed(1)} s`;
      ending = count
        ? `Found ${counted(count, kind === "step" ? "step" : "program")} ${time}.`
        : `Found nothing ${time}.`;
      if (count) ending += " Click one to use it.";
    } catch (error) {
      ending = isCancellation(error) ? "Cancelled." : h("span", { class: "bad" }, prose(error.message));
    }
    running.abort();
    if (this.#running !== running) return;
    this.#running = null;
    fill(this.head, h("span", { class: "grow", role: "status" }, ending), this.undo);
  }

  #showOffers(offers) {
    this.#offers = offers;
    fill(this.list, offers.map((offer) => this.#offerElement(offer)));
    this.#markTaken();
  }

  #offerElement({ source, shown, passed, total, wrong, confidence }) {
    const code = h("pre", {}, shown.trimEnd()), fits = passed === total;
    this.editor.monaco.editor.colorizeElement(code, {
      mimeType: LANGUAGE,
      theme: settings.dark ? "arc-dark" : "arc-light",
    });
    const was = this.wrongBefore ? `, from ${this.wrongBefore}` : "";
    const detail = fits
      ? confidence && `${Math.round(100 * confidence)}% confident of the test`
      : `${counted(wrong, "cell")} wrong${was}`;
    const facts = [h("span", { class: `pill ${fits ? "good" : ""}` }, `Fits ${passed} of ${total}`), detail];
    return button([h("div", { class: "row muted" }, facts), code], {
      class: "offer",
      onclick: () => this.#take(source),
    });
  }

  #take(source) {
    const text = this.editor.text;
    if (this.#before === null || !this.#offers.some((offer) => offer.source === text)) this.#before = text;
    this.editor.replace(source);
  }

  #undo() {
    const before = this.#before;
    this.#before = null;
    this.editor.replace(before);
  }

  #markTaken() {
    const taken = this.#offers.map(({ source }) => source === this.editor.text);
    taken.forEach((isTaken, index) => this.list.children[index].ariaPressed = isTaken);
    if (this.undo) this.undo.hidden = this.#before === null || !taken.includes(true);
  }
}

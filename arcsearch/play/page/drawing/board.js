// One grid of the chosen pair, large enough to draw on.

import { button, fill, h } from "../shared/dom.js";
import { fitting, GridView, legible, sizeOf } from "../shared/grid.js";
import { build, painted, resized, whole } from "./cells.js";
import { MOST_SIDE } from "./studio.js";

export class Board {
  constructor(studio, side, actions = []) {
    Object.assign(this, { studio, side, view: new GridView(`${side} being edited`) });
    this.view.isBoard = true;
    this.fields = ["Rows", "Columns"].map((name) =>
      h("input", {
        type: "number",
        min: 1,
        max: MOST_SIDE,
        required: true,
        title: name,
        "aria-label": `${name} of the ${side}`,
        onchange: () => this.#resize(),
      })
    );
    const clear = () => studio.put(side, painted(this.#cells, whole(this.#cells), 0));
    this.controls = h(
      "span",
      { class: "row" },
      this.fields[0],
      "×",
      this.fields[1],
      button("Clear", { class: "quiet", onclick: clear }),
    );
    this.actions = h("span", { class: "row" }, actions);
    this.area = h("div", { class: "area" });
    const tools = h(
      "div",
      { class: "row tools" },
      h("h2", {}, side === "input" ? "Input" : "Output"),
      this.controls,
      this.actions,
    );
    this.element = h("section", { class: "board", "aria-label": side }, tools, this.area);

    const { canvas } = this.view;
    canvas.addEventListener("pointerdown", (event) => {
      const { task } = studio.work;
      document.activeElement.blur(); // a size that was typed takes effect, and then the cell is no longer where it was
      if (event.button || task !== studio.work.task) return;
      canvas.setPointerCapture(event.pointerId);
      studio.press(side, this.view.cellAt(event, true));
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) studio.drag(this.view.cellAt(event, true));
    });
    canvas.addEventListener("lostpointercapture", () => studio.release());
  }

  get #cells() {
    return this.studio.pair[this.side];
  }

  draw() {
    const { studio, side, area } = this, cells = this.#cells, isActive = studio.side === side;
    this.element.classList.toggle("active", isActive);
    this.controls.hidden = !cells;
    this.actions.hidden = studio.pair.isHidden;
    if (!cells) return fill(area, h("div", { class: "empty" }, this.#absence()));
    sizeOf(cells).forEach((length, axis) => this.fields[axis].value = length);
    const { top, left, height, width } = (isActive && studio.selection) || {};
    const marks = height ? [{ at: [top, left], cells: build(height, width, () => 0) }] : [];
    this.view.show(
      { cells, marks },
      legible(Math.max(4, fitting(cells, area.offsetWidth - 20, area.offsetHeight - 20, 44))),
    );
    if (!this.view.canvas.isConnected) fill(area, this.view.canvas); // moving it would end a drag
  }

  #absence() {
    const { studio } = this, { isHidden, input } = studio.pair;
    if (isHidden) {
      return [
        h("p", {}, "The test output is hidden."),
        button("Show it", { onclick: () => studio.work.reveal(true) }),
      ];
    }
    const add = () => (studio.work.reveal(true), studio.replace("output", painted(input, whole(input), 0)));
    return [h("p", {}, "This test has no output."), button("Add one", { onclick: add })];
  }

  #resize() {
    if (!this.fields.every((field) => field.reportValidity())) return;
    this.studio.replace(this.side, resized(this.#cells, ...this.fields.map((field) => field.valueAsNumber)));
  }
}

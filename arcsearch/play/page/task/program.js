// The editor beside the pairs. Each pause in typing reruns the program, and each move of the cursor shows a value.

import { button, counted, fill, h, isCancellation, prose, toast } from "../shared/dom.js";
import { command } from "../shared/keys.js";
import { compute, superseding } from "../shared/server.js";
import { change, settings, watch } from "../shared/settings.js";
import { ProgramFile } from "./file.js";
import { PairsPane } from "./pairs.js";
import { referencePanel } from "./reference.js";
import { saveProgram } from "./saving.js";
import { SearchPanel } from "./search.js";
import { ValuesPanel } from "./values.js";

const PAUSE = 150; // milliseconds without a key
const CURSOR_PAUSE = 40;
const SLOW = 400; // after this, a rerun says that it is under way

export function programPane(work, editor, signal) {
  const pairs = new PairsPane(work, signal), values = new ValuesPanel(work, editor, pairs, signal);
  const search = new SearchPanel(work, editor, () => tabs.choose("Search"), signal);
  const tabs = tabbed({ Value: values.element, Search: search.element, Reference: referencePanel(editor, signal) });
  const status = h("div", { class: "status", role: "status" });
  const nextRun = superseding(signal);
  let timer, isCurrent = false, isShown = false;

  async function rerun() {
    const started = performance.now(), slow = setTimeout(() => pairs.element.ariaBusy = true, SLOW);
    try {
      const { diagnostics, outputs } = await compute("run", { source: editor.text, inputs: work.inputs }, nextRun());
      editor.mark(diagnostics);
      pairs.showOutputs(outputs);
      showStatus(status, diagnostics, editor);
      isCurrent = true;
      afterPaint(() => {
        performance.measure("rerun", { start: started });
        if (isCurrent && isShown) values.look();
      });
    } catch (error) {
      if (isCancellation(error)) return;
      pairs.showOutputs(null);
      fill(status, h("span", { class: "bad" }, prose(error.message)));
    } finally {
      clearTimeout(slow);
      pairs.element.ariaBusy = null;
    }
  }

  function later(action, delay) {
    clearTimeout(timer);
    if (isShown) timer = setTimeout(action, delay);
  }

  function onEdit() {
    isCurrent = false;
    nextRun();
    values.forget();
    work.update("source", { source: editor.text });
    file.follow();
    later(rerun, PAUSE);
  }

  function onMove({ source }) {
    if (source === "mouse" && !search.isBusy && tabs.chosen === "Search") tabs.choose("Value");
    if (isCurrent) later(() => values.look(), CURSOR_PAUSE);
  }

  editor.open(work.draft.source, { onEdit, onMove, onGrow: layOut }, signal);
  const file = new ProgramFile(work, editor, signal);
  const tools = h("div", { class: "row tools" }), searches = h("div", { class: "searches" });
  const side = h(
    "div",
    { class: "side" },
    tools,
    editor.element,
    splitter("editorHeight", editor.element),
    searches,
    tabs.element,
    status, // at the foot, clear of the editor's popups
  );
  function layOut() {
    const fitted = Math.max(innerHeight * 0.22, Math.min(innerHeight * 0.42, editor.widget.getContentHeight()));
    side.style.width = `${settings.sideWidth}px`;
    editor.element.style.height = `${settings.editorHeight ?? Math.round(fitted)}px`;
  }
  watch(layOut, signal);

  return {
    /** Its shortcuts last until `modeSignal` is aborted. */
    show(parent, modeSignal) {
      const format = () => editor.widget.getAction("editor.action.formatDocument").run();
      fill(
        tools,
        file.label,
        button("Format", { class: "quiet", ...command("format", format, modeSignal) }),
        button("Save", { class: "quiet", title: "Save the program (Ctrl+S)", onclick: () => saveProgram(work) }),
        button("Save as…", { class: "quiet", onclick: () => saveProgram(work, true) }),
      );
      fill(searches, search.buttons(modeSignal));
      fill(parent, side, splitter("sideWidth", side), pairs.element);
      modeSignal.addEventListener("abort", () => (isShown = false, clearTimeout(timer)));
      isShown = true;
      pairs.rebuild();
      editor.widget.layout();
      editor.widget.focus();
      rerun();
    },

    load(source, origin) {
      const before = work.draft;
      file.open(source, origin);
      toast("Opened the program", { undo: () => signal.aborted || file.open(before.source, before.program_file) });
    },
  };
}

function afterPaint(action) {
  requestAnimationFrame(() => setTimeout(action));
}

function inPageWords(message) {
  return message.replace("`arcsearch reference`", "the Reference tab");
}

function showStatus(status, diagnostics, editor) {
  const error = diagnostics.find(({ kind }) => kind === "error");
  const holes = diagnostics.filter(({ kind }) => kind === "hole");
  const place = ({ span }) => button(`${span[0]}:${span[1]}`, { class: "link", onclick: () => editor.reveal(span) });
  if (error) fill(status, h("span", { class: "bad" }, place(error), " ", prose(inPageWords(error.message))));
  else if (holes.length) {
    const types = holes.map(({ message }) => message.replace("hole of type ", "")).join(", ");
    fill(
      status,
      `${counted(holes.length, "hole")}: `,
      h("code", {}, types),
      ". Fill holes lets the search work them out.",
    );
  } else fill(status, prose("Chain steps with `|>`. Ctrl+Space lists what fits. `?` leaves a hole for the search."));
}

function tabbed(panels) {
  const content = h("div", { class: "panel", role: "tabpanel" });
  const open = (name) => (tabs.choose(name), content.querySelector("[type=search]")?.select());
  const heads = Object.keys(panels).map((name) => button(name, { role: "tab", onclick: () => open(name) }));
  const tabs = {
    element: h("div", { class: "tabbed" }, h("div", { role: "tablist" }, heads), content),
    choose(name) {
      tabs.chosen = name;
      for (const head of heads) head.ariaSelected = head.textContent === name;
      fill(content, panels[name]);
    },
  };
  tabs.choose(Object.keys(panels)[0]);
  return tabs;
}

/** Dragging it changes the setting that gives a pane its size. */
function splitter(setting, pane) {
  const isWidth = setting === "sideWidth", place = (event) => isWidth ? event.clientX : event.clientY;
  const [least, most] = isWidth ? [340, () => innerWidth - 300] : [60, () => innerHeight - 300];
  let offset = 0;
  const element = h("div", {
    class: `splitter ${setting}`,
    onpointerdown(event) {
      event.preventDefault();
      element.setPointerCapture(event.pointerId);
      offset = (isWidth ? pane.offsetWidth : pane.offsetHeight) - place(event);
    },
    onpointermove(event) {
      if (!element.hasPointerCapture(event.pointerId)) return;
      change({ [setting]: Math.max(least, Math.min(most(), offset + place(event))) });
    },
  });
  return element;
}

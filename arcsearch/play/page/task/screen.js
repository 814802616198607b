// A task: its bar, and below that either the program or the task editor.

import { loadEditor } from "../code/editor.js";
import { drawingPane } from "../drawing/pane.js";
import { shelfTitle, tasksOf } from "../screens/gallery.js";
import { receivePrograms } from "../screens/opening.js";
import { address, go, redirect, rename } from "../shared/address.js";
import { button, cancelButton, dialog, fill, h, toast, toggle } from "../shared/dom.js";
import { command } from "../shared/keys.js";
import { ask, superseding } from "../shared/server.js";
import { inspectCells } from "./inspector.js";
import { programPane } from "./program.js";
import { saveProgram, saveTask } from "./saving.js";
import { draftsSent, Work } from "./work.js";

export async function showTask(root, signal, shelf, name = "", mode = "") {
  await draftsSent();
  const [opened, editor] = await Promise.all([ask("open", { shelf, name }, signal), loadEditor()]);
  signal.throwIfAborted();
  if (opened.several) return redirect("gallery", shelf);
  if (opened.problem) toast(opened.problem, { kind: "bad" });
  const work = new Work(opened, signal), nextSignal = superseding(signal);
  work.revealed = shelf === "new"; // nothing is hidden from its author
  document.title = `${work.draft.name} · arcsearch`;
  const program = programPane(work, editor, signal), body = h("div", { class: "body" });
  const modes = {
    "": toggle("Program", { onclick: () => enter("") }),
    edit: toggle("Edit task", { onclick: () => enter("edit") }),
  };

  function enter(chosen) {
    mode = chosen === "edit" ? chosen : "";
    rename("task", shelf, name, ...mode ? [mode] : []);
    for (const [each, element] of Object.entries(modes)) element.ariaPressed = each === mode;
    const modeSignal = nextSignal();
    if (mode) drawingPane(body, work, modeSignal, (isNew) => saveTask(work, shelf, isNew));
    else program.show(body, modeSignal);
  }

  async function step(by) {
    const ids = await tasksOf(shelf);
    if (ids.length > 1) go("task", shelf, ids.at((ids.indexOf(name) + by) % ids.length));
  }

  command("save", () => mode ? saveTask(work, shelf) : saveProgram(work), signal);
  receivePrograms((source, file) => (enter(""), program.load(source, file)), signal);
  const reveal = toggle("Show test outputs", command("reveal", () => work.reveal(), signal));
  const showRevealed = () => reveal.ariaPressed = work.revealed;
  work.on("reveal", showRevealed, signal);
  showRevealed();
  const libraryTitle = "This task with the library's program. Your draft stays as it is";
  const bar = h(
    "div",
    { class: "bar" },
    h(
      "a",
      { class: "crumb", href: address("gallery", shelf === "new" ? "drafts" : shelf) },
      shelfTitle(shelf, opened.given),
    ),
    h("span", { class: "muted" }, "/"),
    h("h1", {}, work.draft.name),
    shelf !== "new" && [
      button("‹", {
        class: "quiet step",
        "aria-label": "Previous task",
        ...command("previous", () => step(-1), signal),
      }),
      button("›", { class: "quiet step", "aria-label": "Next task", ...command("next", () => step(1), signal) }),
    ],
    h(
      "div",
      { class: "segments", title: command("mode", () => enter(mode ? "" : "edit"), signal).title },
      Object.values(modes),
    ),
    shelf !== "new" && editedMark(work, () => enter(mode), signal),
    h("span", { class: "grow" }),
    opened.library &&
      h(
        "a",
        { class: "button quiet", href: address("task", "library", work.draft.name), title: libraryTitle },
        "Library's program",
      ),
    button("Discard draft", { class: "quiet", onclick: () => confirmDiscard(work, shelf) }),
    reveal,
  );
  fill(root, bar, body);
  inspectCells(root, signal);
  enter(mode);
}

/** It shows while the task differs from its original. */
function editedMark(work, refresh, signal) {
  const put = (task) => (work.edit(task), refresh());
  function restore() {
    const { task } = work;
    put(work.original.task);
    toast("Restored the original task", { undo: () => signal.aborted || put(task) });
  }
  const mark = h(
    "div",
    { class: "row" },
    h("span", { class: "pill", title: "The pairs differ from the original task's" }, "edited"),
    button("Restore task", {
      class: "quiet",
      title: "Bring back the original pairs. Your program stays",
      onclick: restore,
    }),
  );
  const show = () => mark.hidden = !work.draft.edited;
  for (const type of ["task", "files"]) work.on(type, show, signal);
  show();
  return mark;
}

function confirmDiscard(work, shelf) {
  async function discard() {
    box.close();
    await work.discard();
    if (["new", "drafts"].includes(shelf)) go("gallery", "drafts");
    else dispatchEvent(new Event("hashchange"));
  }
  const words = h("p", {}, "This forgets your program and your unsaved changes to the task. Saved files stay.");
  const choices = [button("Discard", { class: "primary", onclick: discard }), cancelButton()];
  const box = dialog("Discard the draft?", words, h("div", { class: "row" }, choices));
}

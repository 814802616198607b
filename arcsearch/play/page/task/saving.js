// Saving to files. The server refuses to overwrite what the page has not seen, and then the user picks another name.

import { chooseFile } from "../screens/chooser.js";
import { baseName, go } from "../shared/address.js";
import { toast } from "../shared/dom.js";
import { ask } from "../shared/server.js";
import { keepDraft } from "./work.js";

const CONFLICT = 409;

/** `write` is given a path, and the version that should be there. */
async function save({ title, name, file, isNew, write }) {
  async function accept(path) {
    await write(path, path === file?.path ? file.version : null);
    toast(`Saved ${baseName(path)}`);
  }
  const choose = (problem) => chooseFile({ title, accept, problem, name: file ? baseName(file.path) : name });
  if (isNew || !file) return choose();
  await accept(file.path).catch((error) => error.status === CONFLICT ? choose(error.message) : Promise.reject(error));
}

export function saveProgram(work, isNew = false) {
  async function write(path, version) {
    work.update("files", { program_file: await ask("save-program", { path, version, source: work.draft.source }) });
  }
  const name = `${baseName(work.draft.name)}.arc`;
  return save({ title: "Save the program", name, file: work.draft.program_file, isNew, write });
}

export function saveTask(work, shelf, isNew = false) {
  document.activeElement.blur(); // a size that was typed takes effect
  async function write(path, version) {
    const { task } = work, task_file = await ask("save-task", { path, version, task });
    if (task_file.path === work.draft.task_file?.path) return work.saved(task, task_file);
    // The work moves to the new file's address.
    const { key, original } = await ask("open", { shelf: `file:${task_file.path}`, name: "" });
    const program_file = shelf === "new" ? work.draft.program_file : null; // or else it stays with the old task
    await keepDraft(key, {
      ...work.draft,
      name: original.name,
      task_file,
      program_file,
      edited: false,
      unedited: null,
    });
    if (shelf === "new") await work.discard();
    go("task", `file:${task_file.path}`, "", "edit");
  }
  const name = `${baseName(work.draft.name)}.json`;
  return save({ title: "Save the task", name, file: work.draft.task_file, isNew, write });
}

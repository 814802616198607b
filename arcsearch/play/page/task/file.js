// The file that Save would write the program to, and whether it has the editor's text.

import { baseName } from "../shared/address.js";
import { h } from "../shared/dom.js";

export class ProgramFile {
  label = h("span", { class: "muted name grow" });
  #beyond = new Map(); // for each undo or redo that crosses an opening, the file on its far side
  #version;

  constructor(work, editor, signal) {
    Object.assign(this, { work, editor });
    this.#version = editor.version;
    for (const type of ["files", "source"]) work.on(type, () => this.#show(), signal);
    this.#show();
  }

  open(source, file) {
    const before = this.#version;
    this.editor.replace(source);
    this.#cross(before, file);
  }

  /** After each edit. */
  follow() {
    const before = this.#version, step = `${before} ${this.#version = this.editor.version}`;
    if (this.#beyond.has(step)) this.#cross(before, this.#beyond.get(step));
  }

  #cross(before, program_file) {
    this.#beyond.set(`${this.#version} ${before}`, this.work.draft.program_file);
    this.work.update("files", { program_file });
  }

  async #show() {
    const { draft } = this.work, { source, program_file: file } = draft;
    const isSaved = !file || (await Promise.all([source, `${source}\n`].map(versionOf))).includes(file.version);
    if (draft !== this.work.draft) return;
    this.label.textContent = file ? baseName(file.path) + (isSaved ? "" : ", not saved") : "Draft, kept as you type";
  }
}

/** As the server makes it. */
async function versionOf(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

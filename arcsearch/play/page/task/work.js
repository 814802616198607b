// One open task with its program, kept as a draft. Its events are "task", "source", "files" and "reveal".

import { fill, prose, report, toast } from "../shared/dom.js";
import { ask } from "../shared/server.js";

const KEEP_AFTER = 400; // milliseconds
const RETRY_AFTER = 5_000;
const MOST_UNDOS = 200;
const HELD = "draft:"; // before its key, it names the browser's copy of a draft
let sending = Promise.resolve(); // drafts reach the server in order

/** Resolves once the server has had every draft that was sent. */
export function draftsSent() {
  return sending;
}

/** `seen` is the version from which the work began. */
export async function keepDraft(key, draft, seen = null) {
  const displaced = await ask("keep-draft", { key, draft, seen });
  if (displaced) toast(`This task had other work, which is now "${displaced}" in Your drafts.`, { kind: "bad" });
}

/** A draft that the server never had is in no collection, so nobody could open it. */
export function sendStrandedDrafts() {
  for (const [name, text] of Object.entries(localStorage).filter(([name]) => name.startsWith(HELD))) {
    const { draft, seen } = JSON.parse(text);
    if (seen === null) sending = sending.then(() => keepDraft(name.slice(HELD.length), draft)).catch(report);
  }
}

export class Work extends EventTarget {
  revealed = false;
  past = [];
  future = [];
  #timer = null;
  #isKept;
  #seen; // the server's version, when the work began

  constructor({ key, original, draft, version }, signal) {
    super();
    const unsent = JSON.parse(localStorage.getItem(HELD + key)), kept = unsent?.draft ?? draft;
    this.#seen = unsent ? unsent.seen : version;
    Object.assign(this, { key, original });
    // An untouched task follows its file.
    this.draft = {
      ...original,
      ...kept,
      ...kept?.edited ? {} : { task: original.task, task_file: original.task_file },
      author: unsent?.draft.author ?? crypto.randomUUID(),
    };
    this.#isKept = Boolean(kept);
    if (unsent) this.#keepSoon();
    signal.addEventListener("abort", () => this.#timer && this.#keep());
  }

  get task() {
    return this.draft.task;
  }

  /** The training pairs, then the test pairs. A test's output is missing until it is asked for. */
  get pairs() {
    return ["train", "test"].flatMap((part) =>
      this.task[part].map(({ input, output }, index) => {
        const isHidden = part === "test" && Boolean(output) && !this.revealed;
        const name = `${part === "train" ? "Train" : "Test"} ${index + 1}`;
        return { part, index, name, input, output: isHidden ? undefined : output, isHidden };
      })
    );
  }

  get inputs() {
    return this.pairs.map((pair) => pair.input);
  }

  on(type, listener, signal) {
    this.addEventListener(type, () => listener(), { signal });
  }

  update(type, changes) {
    this.draft = { ...this.draft, ...changes, solved: this.draft.solved && type === "files" };
    this.#keepSoon();
    this.dispatchEvent(new Event(type));
  }

  /** Looking at a task makes no draft. */
  judge(solved) {
    if (solved === this.draft.solved) return;
    this.draft.solved = solved;
    if (this.#isKept) this.#keepSoon();
  }

  reveal(revealed = !this.revealed) {
    this.revealed = revealed;
    this.dispatchEvent(new Event("reveal"));
  }

  /** A task is never changed in place, so the history shares its grids. `joined` continues the last edit. */
  edit(task, joined = false) {
    if (!joined) this.past = [...this.past.slice(-MOST_UNDOS), this.task];
    this.future = [];
    this.update("task", this.#holding(task));
  }

  /** What was saved to the task's own file is its original from now on. */
  saved(task, task_file) {
    this.original = { ...this.original, task, task_file };
    this.update("files", { task_file, ...this.#holding(this.task) });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  async discard() {
    clearTimeout(this.#timer);
    [this.#timer, this.#isKept] = [null, false];
    localStorage.removeItem(HELD + this.key);
    await sending;
    await ask("drop-draft", { key: this.key });
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.task);
    this.update("task", this.#holding(from.pop()));
  }

  /** The fields of a draft that has this task. */
  #holding(task) {
    const edited = JSON.stringify(task) !== JSON.stringify(this.original.task);
    if (edited) return { task, edited, unedited: this.original.task };
    return { task, edited, unedited: null, task_file: this.original.task_file };
  }

  get #held() {
    return JSON.stringify({ draft: this.draft, seen: this.#seen });
  }

  /** The browser holds the draft until the server has it, which covers a reload or a stop in between. */
  #keepSoon(delay = KEEP_AFTER) {
    this.#isKept = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#keep(), delay);
    try {
      localStorage.setItem(HELD + this.key, this.#held);
    } catch { // it is full, and an older copy must not win over the server's
      localStorage.removeItem(HELD + this.key);
    }
  }

  #keep() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const { key, draft } = this, text = this.#held, trouble = document.querySelector("#trouble");
    const isLatest = () => localStorage.getItem(HELD + key) === text;
    sending = sending.then(() => keepDraft(key, draft, this.#seen)).then(() => {
      if (isLatest()) localStorage.removeItem(HELD + key);
      trouble.hidden = true;
    }, (error) => {
      fill(trouble, "For now the draft is only in this browser. ", prose(error.message)).hidden = false;
      setTimeout(() => isLatest() && this.#keep(), RETRY_AFTER);
    });
  }
}

// The code editor, Monaco. It is loaded when first needed, and the one instance moves from task to task.

import { h } from "../shared/dom.js";
import { vocabulary } from "../shared/server.js";
import { settings, watch } from "../shared/settings.js";
import { LANGUAGE, rangeOf, registerLanguage } from "./language.js";

const OPTIONS = {
  language: LANGUAGE,
  ariaLabel: "Program",
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--mono"),
  fontSize: 13,
  lineHeight: 20,
  tabSize: 2,
  detectIndentation: false,
  wordWrap: "on",
  wrappingIndent: "indent",
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 10,
  folding: false,
  links: false,
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  renderLineHighlight: "none",
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, useShadows: false },
  guides: { indentation: false },
  occurrencesHighlight: false,
  wordBasedSuggestions: false,
  acceptSuggestionOnEnter: "smart",
  "bracketPairColorization.enabled": false,
  hover: { above: false },
};
const SEVERITIES = { error: "Error", hole: "Info", unused: "Hint" };
let loading;

export function loadEditor() {
  return loading ??= new Promise((resolve, reject) => {
    // `globalAPI` has Monaco publish itself. The bundle assigns an environment of its own, which must not take.
    const getWorker = () => new Worker("monaco/monacoeditorwork/editor.worker.bundle.js");
    const environment = { get: () => ({ globalAPI: true, getWorker }), set() {}, configurable: true };
    Object.defineProperty(globalThis, "MonacoEnvironment", environment);
    const onerror = () => (loading = undefined, reject(new Error("The code editor could not be loaded.")));
    document.head.append(h("script", { src: "monaco/trame-code.umd.js", onload: resolve, onerror }));
  }).then(() => new Editor(globalThis.monaco));
}

class Editor {
  constructor(monaco) {
    registerLanguage(monaco);
    this.monaco = monaco;
    this.element = h("div", { class: "editor" });
    this.widget = monaco.editor.create(this.element, OPTIONS);
    // Monaco has no option for showing a completion's description from the start.
    this.widget.getContribution("editor.contrib.suggestController")?.widget?.value?._setDetailsVisible?.(true);
    this.model = this.widget.getModel();
    this.swatches = this.widget.createDecorationsCollection();
    this.probed = this.widget.createDecorationsCollection();
    this.model.onDidChangeContent(() => this.#showSwatches());
    watch(() => monaco.editor.setTheme(settings.dark ? "arc-dark" : "arc-light"));
  }

  get text() {
    return this.model.getValue(this.monaco.editor.EndOfLinePreference.LF);
  }

  /** Undo and redo bring an earlier one back. */
  get version() {
    return this.model.getAlternativeVersionId();
  }

  get span() {
    const { startLineNumber, startColumn, endLineNumber, endColumn } = this.widget.getSelection();
    return [startLineNumber, startColumn, endLineNumber, endColumn];
  }

  /** Begin with another task's program, and nothing to undo. */
  open(text, { onEdit, onMove, onGrow }, signal) {
    this.model.setValue(text);
    this.mark([]);
    this.#toEnd();
    const listeners = [
      this.model.onDidChangeContent(onEdit),
      this.widget.onDidChangeCursorSelection(onMove),
      this.widget.onDidContentSizeChange(onGrow),
    ];
    signal.addEventListener("abort", () => listeners.forEach((listener) => listener.dispose()));
  }

  /** As one edit, which can be undone. */
  replace(text) {
    this.widget.pushUndoStop();
    this.widget.executeEdits("playground", [{ range: this.model.getFullModelRange(), text }]);
    this.widget.pushUndoStop();
    this.#toEnd();
  }

  insert(text) {
    this.widget.executeEdits("playground", [{ range: this.widget.getSelection(), text, forceMoveMarkers: true }]);
    this.widget.focus();
  }

  reveal(span) {
    this.widget.setSelection(rangeOf(span));
    this.widget.revealLine(span[0]);
    this.widget.focus();
  }

  mark(diagnostics) {
    const { editor, MarkerSeverity, MarkerTag } = this.monaco;
    const markers = diagnostics.map(({ kind, span, message }) => ({
      ...rangeOf(span),
      message,
      severity: MarkerSeverity[SEVERITIES[kind]],
      tags: kind === "unused" ? [MarkerTag.Unnecessary] : [],
    }));
    editor.setModelMarkers(this.model, LANGUAGE, markers);
  }

  /** Shade the expression whose value is shown. */
  shade(span) {
    this.probed.set(span ? [{ range: rangeOf(span), options: { className: "probed" } }] : []);
  }

  #toEnd() {
    this.widget.setPosition(this.model.getPositionAt(this.model.getValue().trimEnd().length));
  }

  #showSwatches() {
    const names = vocabulary.colors.map((color) => color.name);
    const found = this.model.findMatches(`\\b(${names.join("|")})\\b`, false, true, true, null, true);
    const inCode = ({ range }) =>
      !this.model.getLineContent(range.startLineNumber).slice(0, range.startColumn).includes("#");
    this.swatches.set(
      found.filter(inCode).map(({ range, matches }) => ({
        range,
        options: { beforeContentClassName: `swatch color-${names.indexOf(matches[0])}` },
      })),
    );
  }
}

/** One file in CodeMirror. */
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import {
  type ChangeDesc,
  EditorState,
  type Line,
  StateEffect,
  StateField,
  type Text,
  Transaction,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export interface Mark {
  line: number;
  severity: Diagnostic["severity"];
  message: string;
}

/** A line of the failing call, one proven to be at fault, or one that may be. */
export type Light = "step" | "suspect" | "guess";

const setLit = StateEffect.define<DecorationSet>();
const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lit, change) =>
    change.effects.find((effect) => effect.is(setLit))?.value ??
    (change.docChanged ? Decoration.none : lit),
  provide: (field) => EditorView.decorations.from(field),
});

/** Left to the browser, several lines at once can cost a line break that is not on the screen. */
const linesFromAnInputMethod = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n") || view.state.readOnly) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input", scrollIntoView: true });
    return true;
  },
});

const startOfCode = ({ from, text }: Line) => from + text.search(/\S|$/);

/** The numbers of the lines that read exactly so. */
function numbersOf(wanted: string, text: Text): number[] {
  return text.toJSON().flatMap((line, index) => (line === wanted ? [index + 1] : []));
}

export class Pane {
  readonly element = document.createElement("div");
  private readonly view: EditorView;
  private readonly changes: ChangeDesc[] = [];

  /** Without `onEdit`, it is only for reading. */
  constructor(file: string, text: string, onEdit?: () => void) {
    const label = onEdit ? `Your code, ${file}` : `${file}, to read`;
    const extensions = [
      lintGutter(),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      file.endsWith(".py") ? python() : EditorView.lineWrapping,
      EditorState.readOnly.of(!onEdit),
      linesFromAnInputMethod,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      litLines,
      // Ctrl-Enter belongs to Check.
      keymap.of([{ key: "Mod-Enter", run: () => true }, indentWithTab]),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.changes.push(update.changes.desc);
        onEdit?.();
      }),
    ];
    this.view = new EditorView({ parent: this.element, doc: text, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Only what differs is changed, so the cursor stays where it can. */
  setText(next: string, isUndoable: boolean): void {
    const now = this.text;
    if (next === now) return;
    const shorter = Math.min(now.length, next.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && now[from] === next[from]) from++;
    while (tail < shorter - from && now.at(-1 - tail) === next.at(-1 - tail)) tail++;
    const insert = next.slice(from, next.length - tail);
    const annotations = Transaction.addToHistory.of(isUndoable);
    this.view.dispatch({ changes: { from, to: now.length - tail, insert }, annotations });
  }

  /** Gives a way to find where a line of the present text has gone: null if it was changed. */
  follow(): (line: number) => number | null {
    const then = this.view.state.doc;
    const start = this.changes.length;
    return (number) => {
      const now = this.view.state.doc;
      if (now.eq(then)) return number;
      const before = then.line(Math.min(Math.max(number, 1), then.lines));
      const { text } = before;
      let position = startOfCode(before);
      for (const change of this.changes.slice(start)) position = change.mapPos(position, 1);
      const line = now.lineAt(position);
      if (line.text === text) return line.number;
      // It may have been cut and pasted, or the whole file pasted over with a new draft.
      const found = numbersOf(text, now);
      return found.length === 1 && numbersOf(text, then).length === 1 ? (found[0] ?? null) : null;
    };
  }

  mark(marks: Mark[]): void {
    const diagnostics = marks.map(({ line, severity, message }) => {
      return { from: startOfCode(this.line(line)), to: this.line(line).to, severity, message };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** Light these lines and no others, and bring the first into view. */
  light(lines: number[], kind: Light = "step"): void {
    const decoration = Decoration.line({ class: `lit-${kind}` });
    const ranges = lines.map((line) => decoration.range(this.line(line).from));
    this.view.dispatch({ effects: setLit.of(Decoration.set(ranges, true)) });
    if (lines[0]) this.reveal(lines[0]);
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: startOfCode(this.line(line)) } });
    this.reveal(line);
    this.view.focus();
  }

  /** Scroll to a function or a class. Where there is none of that name, a program is meant. */
  showDefinition(name: string): void {
    const lines = this.text.split("\n");
    const defined = lines.map((line) => line.match(/^(?:def|class) +([^\s(:]+)/)?.[1]);
    const guard = lines.findIndex((line) => line.startsWith("if __name__"));
    const index = defined.includes(name) ? defined.lastIndexOf(name) : guard;
    const { from } = this.line(index + 1);
    const effects = EditorView.scrollIntoView(from, { y: "start", yMargin: 24 });
    this.view.dispatch({ selection: { anchor: from }, effects });
  }

  /** Scrolls the editor alone. On a phone, moving the page would take the results out of view. */
  private reveal(line: number): void {
    const { top } = this.view.lineBlockAt(this.line(line).from);
    const scroller = this.view.scrollDOM;
    scroller.scrollTo(0, top - scroller.clientHeight / 2);
  }

  private line(number: number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}

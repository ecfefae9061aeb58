import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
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

const setLit = StateEffect.define<DecorationSet>();
const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lit, change) =>
    change.effects.find((effect) => effect.is(setLit))?.value ?? lit.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  private readonly view: EditorView;
  private readonly listeners: (() => void)[] = [];

  constructor(parent: HTMLElement, text: string, label: string) {
    const extensions = [
      lintGutter(),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      python(),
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
        if (update.docChanged) for (const listener of this.listeners) listener();
      }),
    ];
    this.view = new EditorView({ parent, doc: text, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Only what differs is changed, so the cursor stays where it can. */
  set text(next: string) {
    const now = this.text;
    const shorter = Math.min(now.length, next.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && now[from] === next[from]) from++;
    while (tail < shorter - from && now.at(-1 - tail) === next.at(-1 - tail)) tail++;
    const insert = next.slice(from, next.length - tail);
    this.view.dispatch({ changes: { from, to: now.length - tail, insert } });
  }

  onEdit(listener: () => void): void {
    this.listeners.push(listener);
  }

  mark(marks: Mark[]): void {
    const diagnostics = marks.map(({ line, severity, message }) => {
      const { from, to, text } = this.line(line);
      return { from: Math.min(from + text.search(/\S|$/), to), to, severity, message };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** Light these lines and no others, and bring the first into view. */
  light(lines: number[], kind: "step" | "suspect" = "step"): void {
    const decoration = Decoration.line({ class: `lit-${kind}` });
    const ranges = lines.map((line) => decoration.range(this.line(line).from));
    this.view.dispatch({ effects: setLit.of(Decoration.set(ranges, true)) });
    if (lines[0]) this.reveal(lines[0], "center");
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: this.line(line).to }, scrollIntoView: true });
    this.reveal(line, "center");
    this.view.focus();
  }

  showFunction(name: string): void {
    const index = this.text.split("\n").findIndex((line) => line.startsWith(`def ${name}(`));
    if (index >= 0) this.reveal(index + 1, "start");
  }

  /** Scrolls the editor alone. On a phone, moving the page would take the results out of view. */
  private reveal(line: number, where: "start" | "center"): void {
    const { top } = this.view.lineBlockAt(this.line(line).from);
    const scroller = this.view.scrollDOM;
    scroller.scrollTop = top - (where === "center" ? scroller.clientHeight / 2 : 24);
  }

  private line(number: number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}

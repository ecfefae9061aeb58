/** The box in which Python is typed, with the keys of Python's own prompt. */
import { byId } from "./dom";

const MOST_ROWS = 6;

export class PromptBox {
  private readonly box = byId<HTMLTextAreaElement>("call");
  private readonly history: string[] = [];
  private recalled = 0;

  constructor(private readonly onEntry: (code: string) => void) {
    this.box.addEventListener("input", () => this.fit());
    this.box.addEventListener("keydown", (event) => this.onKey(event));
    byId("try").addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
  }

  /** What an empty box runs. */
  set example(code: string) {
    this.box.placeholder = code;
  }

  focus(): void {
    this.box.focus();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const { value, selectionStart } = this.box;
    if (event.key === "Enter") this.enter();
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n"))
      this.recall(-1);
    else if (event.key === "ArrowDown" && !value.slice(selectionStart).includes("\n"))
      this.recall(1);
    else return;
    event.preventDefault();
  }

  /** A block goes on until a line is left empty. Pasted examples are whole as they are. */
  private enter(): void {
    const lines = this.box.value.trimStart().split("\n");
    const last = lines.at(-1) ?? "";
    const indent = last.match(/^ */)?.[0] ?? "";
    const opensBlock = last.trimEnd().endsWith(":");
    const isInBlock = indent !== "" && last.trim() !== "";
    if (lines[0]?.startsWith(">>>") || !(opensBlock || isInBlock)) this.submit();
    else this.put(`${this.box.value}\n${indent}${opensBlock ? "    " : ""}`);
  }

  private submit(): void {
    const code = this.box.value.trimEnd() || this.box.placeholder;
    if (!code) return;
    if (code !== this.history.at(-1)) this.history.push(code);
    this.recalled = this.history.length;
    this.put("");
    this.onEntry(code);
  }

  private recall(step: number): void {
    const isDraft = this.box.value !== (this.history[this.recalled] ?? "");
    const next = this.recalled + step;
    if (next < 0 || next > this.history.length) return;
    // What was being typed is kept, as the latest entry.
    if (isDraft && this.box.value.trim()) this.history.push(this.box.value);
    this.recalled = next;
    this.put(this.history[next] ?? "");
  }

  private put(text: string): void {
    this.box.value = text;
    this.fit();
  }

  private fit(): void {
    this.box.rows = Math.min(this.box.value.split("\n").length, MOST_ROWS);
  }
}

/** The code that a result was worked out from, and where its lines have gone since. */
import { button, element } from "./dom";
import type { Editor, Light } from "./editor";

/** Words that name a line are shown only while the code is as it was. */
export function prose(words: string): HTMLElement {
  return element("span", /\blines? \d/i.test(words) ? "while-current" : "", words);
}

export class Checkpoint {
  readonly source: string;
  private readonly lineNow: (line: number) => number | null;
  private readonly links = new Map<HTMLButtonElement, number>();

  constructor(private readonly editor: Editor) {
    this.source = editor.text;
    this.lineNow = editor.follow();
  }

  get isCurrent(): boolean {
    return this.editor.text === this.source;
  }

  light(lines: number[], kind?: Light): void {
    if (this.isCurrent) this.editor.light(lines, kind);
  }

  /** Those of these things whose lines are still there, each with its line's present number. */
  moved<Thing extends { line: number }>(things: Thing[]): Thing[] {
    return things.flatMap((thing) => {
      const line = this.lineNow(thing.line);
      return line === null ? [] : { ...thing, line };
    });
  }

  /** A link that follows its line, until that line is changed. */
  lineLink(line: number): HTMLElement {
    const link = button("", () => this.editor.goTo(this.lineNow(line) ?? line), "link");
    this.links.set(link, line);
    this.renumber(link, line);
    return link;
  }

  renumberLinks(): void {
    for (const [link, line] of this.links) {
      if (link.isConnected) this.renumber(link, line);
      else this.links.delete(link);
    }
  }

  private renumber(link: HTMLButtonElement, line: number): void {
    const now = this.lineNow(line);
    link.textContent = now === null ? "A line since changed:" : `Line ${now}`;
    link.disabled = now === null;
  }
}

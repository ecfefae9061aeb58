/** The code that a result was worked out from, and where its lines have gone since. */
import { button, element } from "./dom";
import type { Editor } from "./editor";
import type { Place } from "./listing";
import type { Light } from "./pane";

/** Words that name a line are shown only while the code is as it was. */
export function prose(words: string): HTMLElement {
  return element("span", /\blines? \d/i.test(words) ? "while-current" : "", words);
}

export class Checkpoint {
  readonly source: string;
  private readonly lineNow: (place: Place) => number | null;
  private readonly links = new Map<HTMLButtonElement, Place>();

  constructor(private readonly editor: Editor) {
    this.source = editor.text;
    this.lineNow = editor.follow();
  }

  get isCurrent(): boolean {
    return this.editor.text === this.source;
  }

  light(places: Place[], kind?: Light): void {
    if (this.isCurrent) this.editor.light(places, kind);
  }

  /** Those of these things whose lines are still there, each with its line's present number. */
  moved<Thing extends Place>(things: Thing[]): Thing[] {
    return things.flatMap((thing) => {
      const line = this.lineNow(thing);
      return line === null ? [] : { ...thing, line };
    });
  }

  /** A link that follows its line, until that line is changed. */
  lineLink(place: Place): HTMLElement {
    const go = () =>
      this.editor.goTo({ file: place.file, line: this.lineNow(place) ?? place.line });
    const link = button("", go, "link");
    this.links.set(link, place);
    this.renumber(link, place);
    return link;
  }

  /** A link to a line of a test. */
  testLink({ file, line }: Place): HTMLElement {
    return button(`Line ${line} of ${file}`, () => this.editor.read(file, line), "link");
  }

  renumberLinks(): void {
    for (const [link, place] of this.links) {
      if (link.isConnected) this.renumber(link, place);
      else this.links.delete(link);
    }
  }

  private renumber(link: HTMLButtonElement, place: Place): void {
    const now = this.lineNow(place);
    link.textContent =
      now === null ? "A line since changed:" : `Line ${now}${place.file && ` of ${place.file}`}`;
    link.disabled = now === null;
  }
}

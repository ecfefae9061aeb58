/** The learner's work in localStorage: one record for each assignment. */
import type { Site } from "./site";

const VERSION = 1;
const PREFIX = "stringlab:";
const MOST_EARLIER = 12;

export interface Earlier {
  text: string;
  at: number;
  why: string;
}

interface Work {
  version: number;
  text: string;
  at: number;
  /** The path of the site that wrote it. */
  place: string;
  earlier: Earlier[];
}

export class Store {
  readonly key: string;
  /** What this tab last read or wrote. Anything else in the record is another tab's. */
  private known: string | null = null;
  private earlierOnes: Earlier[] = [];
  private readonly place = new URL(".", location.href).pathname;

  constructor(private readonly site: Site) {
    this.key = `${PREFIX}${site.file}:${site.title}`;
  }

  get earlier(): Earlier[] {
    return this.earlierOnes;
  }

  /** Null if there is none. Throws if storage is off. */
  load(): string | null {
    const work = this.read(this.key) ?? this.underAnotherTitle();
    this.known = work?.text ?? null;
    this.earlierOnes = work?.earlier ?? this.earlierOnes;
    return this.known;
  }

  /** Note a version that is about to be replaced; it is written at the next save. */
  keep(text: string, why: string): void {
    if (text === this.site.starter || !text.trim()) return;
    const others = this.earlierOnes.filter((each) => each.text !== text);
    this.earlierOnes = [{ text, at: Date.now(), why }, ...others].slice(0, MOST_EARLIER);
  }

  /** Throws if storage is full or off. */
  save(text: string): void {
    const stored = this.read(this.key);
    if (stored && stored.text !== this.known && stored.text !== text) {
      this.keep(stored.text, "From another tab");
    }
    const { place, earlierOnes: earlier } = this;
    const work: Work = { version: VERSION, text, at: Date.now(), place, earlier };
    localStorage.setItem(this.key, JSON.stringify(work));
    this.known = text;
  }

  private read(key: string): Work | null {
    const stored = localStorage.getItem(key);
    if (stored === null) return null;
    try {
      const work = JSON.parse(stored);
      const isWhole = typeof work.text === "string" && Array.isArray(work.earlier);
      if (work.version === VERSION && isWhole) return work;
    } catch {
      // It is set aside below, like a record of a later version.
    }
    if (key === this.key) this.keep(stored, "Saved in a form that this page cannot read");
    return null;
  }

  /** A teacher who retitles or renames the homework must not make everyone's work vanish. */
  private underAnotherTitle(): Work | null {
    const { file, title } = this.site;
    const related = Object.keys(localStorage).filter(
      (key) =>
        key.startsWith(`${PREFIX}${file}:`) ||
        (key.startsWith(PREFIX) && key.endsWith(`:${title}`)),
    );
    const works = related.map((key) => this.read(key)).filter((work) => work?.place === this.place);
    return works.sort((a, b) => (b?.at ?? 0) - (a?.at ?? 0))[0] ?? null;
  }
}

/** The learner's files, each under a tab, and beside them any given file that is being read. */
import { button, byId, fill } from "./dom";
import { baseName, filesIn, listingOf, type Place } from "./listing";
import { givenText } from "./pack";
import { type Light, type Mark, Pane } from "./pane";
import type { Site } from "./site";

export class Editor {
  private readonly panes = new Map<string, Pane>();
  private given: { file: string; pane: Pane } | null = null;
  private shown: Pane | undefined;
  private readonly listeners: (() => void)[] = [];
  /** While several files are being set, the listeners must not see half of that. */
  private isSetting = false;
  /** The learner's own file that was last in view. */
  file: string;

  constructor(
    private readonly site: Site,
    text: string,
  ) {
    this.file = site.file;
    const chooser = byId<HTMLSelectElement>("given");
    chooser.append(...site.givenFiles.map((name) => new Option(name, name)));
    chooser.hidden = site.givenFiles.length === 0;
    chooser.addEventListener("change", () => chooser.value && this.read(chooser.value));
    this.setText(text, false);
  }

  /** The listing of all the learner's files. */
  get text(): string {
    const files = [...this.panes].map(([name, { text }]) => [name, text] as const);
    return listingOf(new Map(files), this.site.file);
  }

  /** Ctrl-Z takes the change back only if it `isUndoable`, which another tab's is not. */
  setText(listing: string, isUndoable: boolean): void {
    const files = filesIn(listing, this.site.file);
    const before = new Map(this.panes);
    this.isSetting = true;
    this.panes.clear();
    for (const [name, text] of files) {
      const pane = before.get(name) ?? new Pane(name, text, () => this.tellOfEdit());
      pane.setText(text, isUndoable);
      this.panes.set(name, pane);
      before.delete(name);
      if (!pane.element.isConnected) byId("editor").append(pane.element);
    }
    for (const pane of before.values()) pane.element.remove();
    this.isSetting = false;
    this.show(this.shown?.element.isConnected ? this.shown : [...this.panes.values()][0]);
    this.tellOfEdit();
  }

  onEdit(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Gives a way to find where a line of the present text has gone: null if it was changed. */
  follow(): (place: Place) => number | null {
    const followers = new Map([...this.panes.values()].map((pane) => [pane, pane.follow()]));
    return ({ file, line }) => followers.get(this.paneOf(file) as Pane)?.(line) ?? null;
  }

  mark(marks: (Mark & Place)[]): void {
    for (const pane of this.panes.values()) {
      pane.mark(marks.filter(({ file }) => this.paneOf(file) === pane));
    }
  }

  /** Light these lines and no others, and bring the first into view. */
  light(places: Place[], kind?: Light): void {
    if (places[0]) this.show(this.paneOf(places[0].file));
    for (const pane of this.panes.values()) {
      const lines = places.filter(({ file }) => this.paneOf(file) === pane).map(({ line }) => line);
      pane.light(lines, kind);
    }
  }

  goTo({ file, line }: Place): void {
    this.show(this.paneOf(file));
    this.paneOf(file)?.goTo(line);
  }

  showDefinition(name: string, file: string): void {
    this.show(this.paneOf(file));
    this.paneOf(file)?.showDefinition(name);
  }

  /** Show one of the course's files, with a line of it lit. */
  async read(file: string, line = 0): Promise<void> {
    if (this.given?.file !== file) {
      const text = await givenText(this.site, file);
      if (text === null) return this.show(this.shown);
      this.given?.pane.element.remove();
      this.given = { file, pane: new Pane(file, text) };
      byId("editor").append(this.given.pane.element);
    }
    const { pane } = this.given;
    this.show(pane);
    pane.light(line ? [line] : []);
    if (line) pane.goTo(line);
  }

  private paneOf(file: string): Pane | undefined {
    return this.panes.get(file || this.site.file);
  }

  private tellOfEdit(): void {
    if (!this.isSetting) for (const listener of this.listeners) listener();
  }

  /** A file's tab, which names its folder only where two files have one name. */
  private tabOf(file: string, files: string[]): HTMLElement {
    const isShared = files.filter((each) => baseName(each) === baseName(file)).length > 1;
    const tab = button(isShared ? file : baseName(file), () => this.show(this.panes.get(file)));
    tab.title = file;
    return tab;
  }

  private show(wanted: Pane | undefined): void {
    this.shown = wanted ?? this.shown;
    const tabs = byId("own-tabs");
    const names = [...this.panes.keys()];
    // They are made again only if they differ, so that the keyboard keeps its place.
    if (tabs.dataset.names !== names.join()) {
      tabs.dataset.names = names.join();
      fill(tabs, ...names.map((name) => this.tabOf(name, names)));
    }
    for (const [index, [name, pane]] of [...this.panes].entries()) {
      pane.element.hidden = pane !== this.shown;
      tabs.children[index]?.setAttribute("aria-pressed", String(pane === this.shown));
      if (pane === this.shown) this.file = name;
    }
    const isReading = this.shown === this.given?.pane;
    if (this.given) this.given.pane.element.hidden = !isReading;
    byId<HTMLSelectElement>("given").value = isReading ? (this.given?.file ?? "") : "";
    byId("tabs").classList.toggle("reading", isReading);
    byId("tabs").hidden = names.length < 2 && this.site.givenFiles.length === 0;
  }
}

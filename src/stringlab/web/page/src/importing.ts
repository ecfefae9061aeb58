/** Takes in exported work: what surely belongs goes in, and the learner is asked about the rest. */
import { button, element } from "./dom";
import { inWords } from "./editions";
import { downloadWork } from "./handing";
import { filesIn } from "./listing";
import { notify } from "./notices";
import { adding, buildsOn, taking, type WorkRecord } from "./records";
import type { Course, Listing } from "./site";
import { ownerOf, placeOf } from "./storage";
import { foldedCode, timeInWords } from "./versions";

/** Where the work of this site's assignments is read and written. Both throw if storage fails. */
export interface Shelf {
  read(listing: Listing): WorkRecord;
  write(record: WorkRecord): void;
  /** The assignment whose page this is, if it is one's. */
  open?: Listing;
}

export class Import {
  /** Each assignment whose code was replaced, with its record from before. */
  private readonly replaced = new Map<Listing, WorkRecord>();
  private readonly same: string[] = [];
  private readonly kept = new Set<string>();
  private readonly notStored: string[] = [];
  private readonly questions = element("ul");

  constructor(
    private readonly site: Course,
    private readonly shelf: Shelf,
    private readonly fileName: string,
  ) {}

  takeIn(records: WorkRecord[]): void {
    for (const record of records) {
      const listing = this.listingFor(record, records);
      if (listing) this.attempt(listing, () => this.place(record, listing));
      else this.offerStranger(record);
    }
    this.report();
    if (this.questions.childElementCount > 0) this.ask();
  }

  private listingFor(record: WorkRecord, all: WorkRecord[]): Listing | undefined {
    const byId = (wanted: WorkRecord) => this.site.assignments.find(({ id }) => id === wanted.id);
    const renamed = ownerOf(record, this.site);
    return byId(record) ?? (all.some((other) => byId(other) === renamed) ? undefined : renamed);
  }

  private place(record: WorkRecord, listing: Listing): void {
    const own = this.shelf.read(listing);
    const isNewer = buildsOn(record, own) && record.at >= own.at;
    const isRelated = Object.keys(record.edits).some((browser) => browser in own.edits);
    if (!isRelated && mayBeAnothers(record, listing)) {
      const where = record.place.startsWith("/") ? `, from ${record.place}` : "";
      const words = `This may be another course's: it is ${record.title}${where}.`;
      this.offer(listing.title, `${words} ${comparison(record, own)}`, record, listing, true);
    } else if (record.text === own.text) {
      this.shelf.write((isNewer ? taking : adding)(own, record, ""));
      this.same.push(listing.title);
    } else if (isNewer) {
      this.use(record, listing);
    } else {
      this.shelf.write(adding(own, record, `From ${this.fileName}`));
      this.kept.add(listing.title);
      const where = differingFiles(record, own);
      const words = `You have changed it in both places${where}. ${comparison(record, own)}`;
      if (!buildsOn(own, record)) this.offer(listing.title, words, record, listing, false);
    }
  }

  private use(record: WorkRecord, listing: Listing): void {
    const own = this.shelf.read(listing);
    this.shelf.write(taking(own, record, `Before importing ${this.fileName}`));
    if (!this.replaced.has(listing)) this.replaced.set(listing, own);
    this.kept.delete(listing.title);
  }

  private undo(): void {
    for (const [listing, before] of this.replaced) {
      const now = () => this.shelf.read(listing);
      this.attempt(listing, () =>
        this.shelf.write(taking(now(), before, "Before undoing an import")),
      );
    }
    const failed =
      this.notStored.length > 0 && `Storage is full, so not for ${inWords(this.notStored)}.`;
    notify(
      "backup",
      `The import is undone, and its code is under Versions. ${failed || ""}`.trim(),
    );
  }

  private attempt(listing: Listing, change: () => void): void {
    try {
      change();
    } catch {
      this.notStored.push(listing.title);
    }
  }

  private offerStranger(record: WorkRecord): void {
    const words = `This site has no such homework. ${comparison(record)}`;
    this.offer(record.title, words, record, this.shelf.open, true);
  }

  private offer(
    title: string,
    words: string,
    record: WorkRecord,
    listing: Listing | undefined,
    isStranger: boolean,
  ): void {
    // What another homework's editions were says nothing of corrections to this one.
    const fresh = { editions: null, starters: {}, news: [], checked: null, isSettled: false };
    const use = (target: Listing) => {
      this.attempt(target, () => this.use(isStranger ? { ...record, ...fresh } : record, target));
      settle();
    };
    const settle = () => {
      row.remove();
      this.report();
      const next = this.questions.querySelector("button");
      if (next) next.focus();
      else this.questions.closest("dialog")?.close();
    };
    const isOpenOne = listing && listing.title !== title;
    const row = element(
      "li",
      "question",
      element("h3", "", title),
      element("p", "", words),
      foldedCode({ text: record.text, at: record.at, why: "The file's code" }),
      element(
        "div",
        "actions",
        button(listing ? "Keep what is here" : "Leave it out", settle),
        listing && button(isOpenOne ? "Use it on this page" : "Use the file's", () => use(listing)),
        button("Download it", () => downloadWork(record.text, record)),
      ),
    );
    this.questions.append(row);
  }

  private ask(): void {
    const title = element("h2", "", `Importing ${this.fileName}`);
    title.id = "importing-title";
    const safe = "Code that is replaced stays under Versions. Closing this keeps what is here.";
    const dialog = element("dialog", "", title, element("p", "quiet", safe), this.questions);
    dialog.id = "importing";
    dialog.setAttribute("aria-labelledby", title.id);
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    this.questions.querySelector("button")?.focus();
  }

  private report(): void {
    const sentences: [string[], (titles: string) => string][] = [
      [[...this.replaced.keys()].map(({ title }) => title), (titles) => `Imported ${titles}.`],
      [
        [...this.kept],
        (titles) => `Kept your code here for ${titles}: the file's is under Versions.`,
      ],
      [this.same, (titles) => `The file has the code that is here for ${titles}.`],
      [this.notStored, (titles) => `Not imported, as storage is full or switched off: ${titles}.`],
    ];
    const said = sentences.flatMap(([titles, say]) => (titles.length ? say(inWords(titles)) : []));
    const undo =
      this.replaced.size > 0 ? (["Undo", () => this.undo()] as [string, () => void]) : undefined;
    notify("backup", said.join(" ") || "Nothing was imported.", undo);
  }
}

/** A site may move or be corrected, but one that has done both cannot be told from another. */
function mayBeAnothers(record: WorkRecord, listing: Listing): boolean {
  const theirs = record.editions ?? {};
  const isSame = (name: string) => theirs[name] === listing.editions[name];
  if (Object.keys(listing.editions).every(isSame) && record.title === listing.title) return false;
  const sharesAProblem = listing.problemNames.some((name) => isSame(name) || theirs[name] === "");
  return record.place !== placeOf(listing) || (record.editions !== null && !sharesAProblem);
}

function differingFiles(record: WorkRecord, own: WorkRecord): string {
  const [theirs, ours] = [filesIn(record.text, own.file), filesIn(own.text, own.file)];
  const names = [...new Set([...ours.keys(), ...theirs.keys()])];
  const differing = names.filter((name) => theirs.get(name) !== ours.get(name));
  return names.length > 1 ? `, and the two differ in ${inWords(differing)}` : "";
}

function comparison(record: WorkRecord, own?: WorkRecord): string {
  const theirs = `The file's code was last edited on ${timeInWords(record.at)}`;
  if (!own?.at) return `${theirs}.`;
  const later = own.at > record.at ? "later" : "earlier";
  return `${theirs}, and the code here ${later}, on ${timeInWords(own.at)}.`;
}

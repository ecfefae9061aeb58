/** All of a learner's work on a site as one file: see "Formats" in docs/sites.md. */
import { byId } from "./dom";
import { inWords } from "./editions";
import { download, onPick, Refused, textOf, withPlainLineEnds } from "./files";
import { notify } from "./notices";
import { isObject, isRecord, isStarted, merging, parsed, type WorkRecord } from "./records";
import type { Course, Listing } from "./site";
import { keyOf, ownerOf, placeOf, storedRecords, workOf } from "./storage";

const FORMAT = "stringlab work";
const VERSION = 1;
const LARGEST_FILE = 50_000_000;

/** The assignment that a page has open, whose work may not all be in storage. */
export interface OpenWork {
  id: string;
  read(): WorkRecord;
  write(record: WorkRecord): void;
}

/** By its name, or by how it begins if it has been renamed. */
export async function isBackup(file: File): Promise<boolean> {
  const start = await file
    .slice(0, 100)
    .text()
    .catch(() => "");
  return /\.json$/i.test(file.name) || start.includes(`"format": "${FORMAT}"`);
}

export class Backup {
  /** Wires up the buttons of html/transfer.html. */
  constructor(
    private readonly site: Course,
    private readonly onImported: () => void,
    private readonly open?: OpenWork,
  ) {
    byId("export").addEventListener("click", () => this.export());
    onPick("import", "import-file", (file) => this.import(file));
  }

  export(): void {
    const work = this.allWork().filter(isStarted);
    if (work.length === 0) {
      document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
      notify("backup", "There is nothing to export yet: this browser has no work from this site.");
      return;
    }
    // In ASCII, it survives being saved again in any encoding.
    const json = JSON.stringify({ format: FORMAT, version: VERSION, work }, null, 1).replace(
      /[\u0080-\uffff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    const title = this.site.course ?? this.site.assignments[0]?.title;
    const day = new Date().toLocaleDateString("sv"); // Year, month, day.
    download(`${title} work ${day}.json`, `${json}\n`, "application/json");
  }

  /** The file's code takes the place of what is here, which is kept. Rejects with Refused. */
  async import(file: File): Promise<void> {
    const records = recordsIn(await textOf(file, LARGEST_FILE));
    const imported: string[] = [];
    const wereNewer: string[] = [];
    const notStored: string[] = [];
    const strangers: string[] = [];
    for (const record of records) {
      const listing = this.listingFor(record, records);
      if (!listing) {
        strangers.push(record.title);
        continue;
      }
      try {
        const own = this.read(listing);
        const latest = { ...record, at: Math.max(Date.now(), own.at + 1), merged: {} };
        this.write(merging(own, latest, `Before importing ${file.name}`));
        imported.push(listing.title);
        if (own.at > record.at && own.text !== record.text) wereNewer.push(listing.title);
      } catch {
        notStored.push(listing.title);
      }
    }
    const sentences: [string[], string][] = [
      [imported, `Imported ${inWords(imported)}.`],
      [wereNewer, `Your code here for ${inWords(wereNewer)} was newer: it is under Versions.`],
      [notStored, `Not imported, as storage is full or switched off: ${inWords(notStored)}.`],
      [strangers, `Not imported, as this site has no such homework: ${inWords(strangers)}.`],
    ];
    const said = sentences.filter(([titles]) => titles.length > 0).map(([, words]) => words);
    notify("backup", said.join(" "));
    this.onImported();
  }

  /** The site may have moved, but another course's hw4.py must not pass for this one's. */
  private listingFor(record: WorkRecord, all: WorkRecord[]): Listing | undefined {
    const find = (wanted: WorkRecord) =>
      this.site.assignments.find(
        (each) =>
          each.id === wanted.id && (each.title === wanted.title || placeOf(each) === wanted.place),
      );
    const renamed = ownerOf(record, this.site);
    return find(record) ?? (all.some((other) => find(other) === renamed) ? undefined : renamed);
  }

  /** That includes the work on any assignment that the site once had. */
  private allWork(): WorkRecord[] {
    try {
      const places = this.site.assignments.map(placeOf);
      const left = [...storedRecords().values()].filter(
        (record) => places.includes(record.place) && !ownerOf(record, this.site),
      );
      return [...this.site.assignments.map((listing) => this.read(listing)), ...left];
    } catch {
      return this.open ? [this.open.read()] : []; // Storage is off.
    }
  }

  private read(listing: Listing): WorkRecord {
    return listing.id === this.open?.id ? this.open.read() : workOf(listing, this.site);
  }

  private write(record: WorkRecord): void {
    if (record.id === this.open?.id) this.open.write(record);
    else localStorage.setItem(keyOf(record), JSON.stringify(record));
  }
}

/** Throws Refused unless all of the file can be read. */
function recordsIn(json: string): WorkRecord[] {
  if (!json.trim()) throw new Refused("is empty");
  const content = parsed(json);
  const damaged = new Refused("is damaged, or only part of an export");
  if (!isObject(content) || content.format !== FORMAT) {
    const isCutShort = json.slice(0, 100).includes(FORMAT);
    throw isCutShort ? damaged : new Refused("is not from “Export all my work”");
  }
  if (typeof content.version === "number" && content.version > VERSION) {
    throw new Refused("is from a newer version of this site");
  }
  const { work } = content;
  if (!Array.isArray(work) || work.length === 0 || !work.every(isRecord)) throw damaged;
  return work.map((record) => ({ ...record, text: withPlainLineEnds(record.text) }));
}

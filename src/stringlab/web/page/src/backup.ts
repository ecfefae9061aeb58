/** All of a learner's work on a site as one file: see "Formats" in docs/sites.md. */
import { byId } from "./dom";
import { bytesOf, decoded, download, onlyOne, onPick, Refused, withPlainLineEnds } from "./files";
import { Import } from "./importing";
import { filesIn } from "./listing";
import { notify } from "./notices";
import { asRecord, isObject, isStarted, parsed, type WorkRecord } from "./records";
import type { Course, Listing, Site } from "./site";
import { keyOf, ownerOf, placeOf, storedRecords, workOf } from "./storage";

const FORMAT = "stringlab work";
const VERSION = 2;
const LARGEST_FILE = 50_000_000;

/** The assignment that a page has open, whose work may not all be in storage. */
export interface OpenWork {
  id: string;
  read(): WorkRecord;
  write(record: WorkRecord): void;
}

/** By its name, or by how it begins if it has been renamed. */
export async function isBackup(file: File, site: Site): Promise<boolean> {
  const start = await file
    .slice(0, 100)
    .text()
    .catch(() => "");
  const isHomework = filesIn(site.starter, site.file).has(file.name);
  return (/\.json$/i.test(file.name) && !isHomework) || start.includes(`"format": "${FORMAT}"`);
}

export class Backup {
  /** Wires up the buttons of html/transfer.html. */
  constructor(
    private readonly site: Course,
    private readonly onImported: () => void,
    private readonly open?: OpenWork,
  ) {
    byId("export").addEventListener("click", () => this.export());
    onPick("import", "import-file", (files) => this.import(onlyOne(files)));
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

  /** Take in a file's work. Nothing here is replaced unasked, unless that work builds on it. */
  async import(file: File): Promise<void> {
    const records = recordsIn(decoded(await bytesOf(file, LARGEST_FILE), file.name, LARGEST_FILE));
    const shelf = {
      read: (listing: Listing) => this.read(listing),
      write: (record: WorkRecord) => {
        this.write(record);
        this.onImported();
      },
      open: this.site.assignments.find(({ id }) => id === this.open?.id),
    };
    new Import(this.site, shelf, file.name).takeIn(records);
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
  if (!Array.isArray(content.work) || content.work.length === 0) throw damaged;
  return content.work.map((each) => {
    const record = asRecord(each);
    if (!record) throw damaged;
    return { ...record, text: withPlainLineEnds(record.text) };
  });
}

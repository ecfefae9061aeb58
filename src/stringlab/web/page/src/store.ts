/** The record of the assignment that is open, kept in step with storage and so with other tabs. */
import { isLargeLoss, replacedLength } from "./loss";
import { emptyRecord, isRecord, keeping, merging, parsed, type WorkRecord } from "./records";
import type { Site } from "./site";
import { keyOf, placeOf, UNREADABLE, workOf } from "./storage";

export class Store {
  /** With storage full or off, this is the only copy. */
  record: WorkRecord;
  /** Whether storage held all of `record` when it was last looked at. */
  isSaved = false;
  /** What storage held then. Anything else there is from another tab. */
  private json: string | null = null;
  /** The text before the present run of deletions, such as a held Backspace. */
  private beforeDeleting: string | null = null;
  /** The text when the page opened, until that is kept. */
  private atOpening: string | null = null;

  constructor(private readonly site: Site) {
    this.record = emptyRecord(placeOf(site), site);
    try {
      this.record = workOf(site, site);
      this.json = localStorage.getItem(keyOf(this.record));
      this.atOpening = this.record.text;
    } catch {
      // Storage is off, as the first `update` will find.
    }
  }

  /** Take up what other tabs have stored, make a change, and store it. */
  update(change: (record: WorkRecord) => WorkRecord = (record) => record): void {
    try {
      this.pull();
    } catch {
      this.isSaved = false;
      this.json = null;
    }
    const changed = change(this.record);
    if (changed === this.record && this.isSaved) return;
    this.record = changed;
    const json = JSON.stringify(changed);
    try {
      if (json !== this.json) localStorage.setItem(keyOf(changed), json);
      this.json = json;
      this.isSaved = true;
    } catch {
      this.isSaved = false;
    }
  }

  /** Store what the learner typed. The text before a large deletion is kept. */
  edit(text: string): void {
    const before = this.record.text;
    const isDeletion = replacedLength(before, text) === before.length - text.length;
    this.beforeDeleting = isDeletion ? (this.beforeDeleting ?? before) : null;
    const fullest = this.beforeDeleting ?? before;
    const toKeep = new Map<string, string>();
    // So that many small deletions, with typing between them, lose nothing either.
    if (this.atOpening && isLargeLoss(this.atOpening, text)) {
      toKeep.set(this.atOpening, "As it was when you opened the page");
      this.atOpening = null;
    }
    if (isLargeLoss(fullest, text)) toKeep.set(fullest, "Before a large deletion");
    this.write(text, toKeep);
  }

  /** Store a text that takes the place of the whole, which is kept. */
  replace(text: string, why: string): void {
    this.beforeDeleting = this.atOpening = null;
    this.write(text, new Map([[this.record.text, why]]));
  }

  /** `toKeep` has the reason for keeping each text. */
  private write(text: string, toKeep: Map<string, string>): void {
    const known = this.record.text;
    this.update((record) => {
      const isUnheardOf = record.text !== known && record.text !== text;
      if (isUnheardOf) toKeep.set(record.text, "From another tab");
      toKeep.delete(this.site.starter);
      const now = Math.max(Date.now(), (record.edits[record.since] ?? 0) + 1);
      const edits = { ...record.edits, [record.since]: now };
      let changed = { ...record, text, edits, at: Math.max(now, record.at) };
      for (const [earlier, why] of toKeep) changed = keeping(changed, earlier, why);
      return changed;
    });
  }

  private pull(): void {
    const json = localStorage.getItem(keyOf(this.record));
    if (json === this.json) return;
    this.json = json;
    this.beforeDeleting = null;
    const theirs = parsed(json ?? "");
    if (isRecord(theirs) && this.isSaved && theirs.since === this.record.since) {
      this.record = theirs;
      return;
    }
    // Storage lacks some of ours: it was cleared, or was full.
    this.isSaved = false;
    if (isRecord(theirs)) this.record = merging(theirs, this.record, "From another tab");
    else if (json) this.record = keeping(this.record, json, UNREADABLE);
  }
}

/** Which records in localStorage are an assignment's. Each function throws if storage is off. */
import {
  asRecord,
  emptyRecord,
  holdsWork,
  isStarted,
  keeping,
  merging,
  parsed,
  type WorkRecord,
} from "./records";
import { addressOf, type Course, type Listing } from "./site";

/** A later version of the record needs another prefix, or an old tab would write over it. */
const PREFIX = "stringlab-work-3:";
const PREFIX_OF_VERSION_2 = "stringlab-work:";
const KEY_OF_VERSION_1 = /^stringlab:([^:]+):(.*)$/s;
export const UNREADABLE = "Saved in a form that this page cannot read";

/** The path of the assignment's site, or what stands for it. */
export function placeOf(listing: Listing): string {
  return listing.localPlace ?? plainPath(new URL(addressOf(".")).pathname);
}

/** /~name/ and /%7Ename/ are one place. */
function plainPath(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

export function keyOf({ place, id }: Pick<WorkRecord, "place" | "id">): string {
  return `${PREFIX}${place}:${id}`;
}

/** Every record that this host's pages have stored, by its key, the oldest first. */
export function storedRecords(): Map<string, WorkRecord> {
  const found: [string, WorkRecord][] = [];
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith("stringlab"))) {
    const value = parsed(localStorage.getItem(key) ?? "");
    const [, file, title] = KEY_OF_VERSION_1.exec(key) ?? [];
    const record = asRecord(value);
    if (record) {
      found.push([key, record]);
    } else if (file && title && holdsWork(value) && value.version === 1) {
      const { text, at, earlier } = value;
      const empty = emptyRecord(plainPath(value.place), { id: "", title, file });
      found.push([key, { ...empty, text, at, earlier, edits: at ? { [key]: at } : {} }]);
    }
  }
  return new Map(found.sort(([, one], [, other]) => one.at - other.at));
}

/** The assignment of this site whose work a stored record is, if there is one. */
export function ownerOf(record: WorkRecord, site: Course): Listing | undefined {
  const { id, place, file, title } = record;
  const here = site.assignments.filter((listing) => placeOf(listing) === place);
  const byTitle = only(here.filter((listing) => listing.title === title));
  // Without its id, it is from before the learner's file was renamed.
  if (id) return here.find((listing) => listing.id === id) ?? byTitle;
  // Version 1 had no id, and gave all that the local server showed the place "/".
  const local = place === "/" ? site.assignments.filter((listing) => listing.localPlace) : [];
  const exact = [...here, ...local].find((each) => each.title === title && each.file === file);
  return exact ?? only(here.filter((listing) => listing.file === file)) ?? byTitle;
}

function only(listings: Listing[]): Listing | undefined {
  return listings.length === 1 ? listings[0] : undefined;
}

/**
 * An assignment's own record, merged with what is new in those of its earlier names and of
 * earlier versions. Those are never removed, since a tab with an older page may still write to them.
 */
export function workOf(listing: Listing, site: Course, stored = storedRecords()): WorkRecord {
  const empty = emptyRecord(placeOf(listing), listing);
  const ownKey = keyOf(empty);
  const oldKey = ownKey.replace(PREFIX, PREFIX_OF_VERSION_2);
  const old = stored.get(oldKey);
  const upgraded = old && { ...old, merged: { ...old.merged, [oldKey]: old.at } };
  let work = stored.get(ownKey) ?? upgraded ?? empty;
  const json = localStorage.getItem(ownKey) ?? (old ? null : localStorage.getItem(oldKey));
  if (json && !stored.has(ownKey)) work = keeping(work, json, UNREADABLE);
  const isOwn = (record: WorkRecord) => ownerOf(record, site)?.id === listing.id;
  const ofOthers = [...stored.values()].filter((each) => !isOwn(each) && ownerOf(each, site));
  for (const [key, record] of stored) {
    const isNew = record.at > (work.merged[key] ?? 0);
    const isTaken = ofOthers.some((other) => key in other.merged);
    if (key === ownKey || !isOwn(record) || !isNew || isTaken) continue;
    work = merging(work, record, "From an earlier version of this page");
    work.merged[key] = record.at;
  }
  return { ...work, title: listing.title, file: listing.file };
}

/** Work that no assignment here owns, from this site or of this assignment's file or title. */
export function otherWork(listing: Listing, site: Course): WorkRecord[] {
  const stored = storedRecords();
  const records = [...stored.values()];
  const found = [];
  for (const [key, record] of stored) {
    const isAlike = record.file === listing.file || record.title === listing.title;
    if (!isStarted(record) || !(isAlike || record.place === placeOf(listing))) continue;
    const isMerged = records.some(
      (other) => other.merged[key] === record.at && (!record.id || other.id === record.id),
    );
    if (!isMerged && !ownerOf(record, site)) found.push(record);
  }
  return found.reverse();
}

/** One assignment's work as it is stored and exported: see "Formats" in docs/sites.md. */
import { uniqueLength } from "./loss";
import type { Listing } from "./site";

export const VERSION = 3;
const ALWAYS_KEPT = 12;
const MOST_EARLIER = 40;
/** A browser gives a host a few million characters, which a whole course must share. */
const MOST_EARLIER_LENGTH = 150_000;

export interface Earlier {
  text: string;
  at: number;
  why: string;
}

export interface WorkRecord {
  version: typeof VERSION;
  /** The site's path. With `id`, it says whose work this is. */
  place: string;
  /** "" in a record that was stored as version 1. */
  id: string;
  title: string;
  file: string;
  /** The listing of the learner's files. */
  text: string;
  /** When the learner last changed the text, wherever that was, or 0 if they never have. */
  at: number;
  /** For each browser whose edits led to this text, by its `since`: when the last of them was. */
  edits: Record<string, number>;
  /** When the record was made. If this differs in storage, that was cleared and begun again. */
  since: number;
  /** The latest first. */
  earlier: Earlier[];
  /** The `at` of each record that has been merged into this one, by its key. */
  merged: Record<string, number>;
  /** The `editions` of the homework that the text was written for. One that is "" is unknown. */
  editions: Record<string, string> | null;
  /** The `hashOf` each file of the starter that the text was written for, if that is known. */
  starters: Record<string, number>;
  /** What has changed in the homework, until the learner dismisses it. */
  news: string[];
  /** Whether the learner has been shown what may be missing from it, and has answered. */
  isSettled: boolean;
  checked: { score: string; ok: boolean; textHash: number; edition: string } | null;
}

export function emptyRecord(
  place: string,
  { id, title, file }: Pick<Listing, "id" | "title" | "file">,
): WorkRecord {
  return {
    version: VERSION,
    place,
    id,
    title,
    file,
    text: "",
    at: 0,
    edits: {},
    since: Date.now(),
    earlier: [],
    merged: {},
    editions: null,
    starters: {},
    news: [],
    isSettled: false,
    checked: null,
  };
}

/** Whether the learner has written anything. */
export function isStarted(record: WorkRecord): boolean {
  return record.at > 0 || record.earlier.length > 0;
}

/** Add a text to the earlier versions. */
export function keeping(record: WorkRecord, text: string, why: string): WorkRecord {
  return withEarlier(record, [{ text, at: Date.now(), why }]);
}

/** The later text of the two, with the other among the earlier versions of both. */
export function merging(record: WorkRecord, other: WorkRecord, why: string): WorkRecord {
  const joined = (other.at > record.at ? taking : adding)(record, other, why);
  return { ...joined, merged: { ...other.merged, ...record.merged } };
}

/** The other's text, with this one's among the earlier versions of both. */
export function taking(record: WorkRecord, other: WorkRecord, why: string): WorkRecord {
  const { text, at, edits, editions, starters, news, isSettled, checked } = other;
  const taken = { ...record, text, at, edits, editions, starters, news, isSettled, checked };
  return adding(taken, { ...record, earlier: other.earlier }, why);
}

/** This one's text, with the other's among the earlier versions of both. */
export function adding(record: WorkRecord, other: WorkRecord, why: string): WorkRecord {
  const isNew = other.at > 0 && other.text !== record.text;
  const own = isNew ? [{ text: other.text, at: Date.now(), why }] : [];
  return withEarlier(record, [...other.earlier, ...own]);
}

/** Whether a text was written on top of every edit that led to the other. No clock can spoil this. */
export function buildsOn(record: WorkRecord, other: WorkRecord): boolean {
  return Object.entries(other.edits).every(([browser, at]) => (record.edits[browser] ?? 0) >= at);
}

function withEarlier(record: WorkRecord, added: Earlier[]): WorkRecord {
  const all = [...added, ...record.earlier].sort((one, other) => other.at - one.at);
  const earlier = all.filter(
    ({ text }, index) => text.trim() && all.findIndex((each) => each.text === text) === index,
  );
  while (earlier.length > ALWAYS_KEPT && isTooMuch(earlier)) {
    earlier.splice(leastMissed(earlier, record.text), 1);
  }
  return { ...record, earlier };
}

function isTooMuch(earlier: Earlier[]): boolean {
  const length = earlier.reduce((sum, { text }) => sum + text.length, 0);
  return earlier.length > MOST_EARLIER || length > MOST_EARLIER_LENGTH;
}

/** The index of the older version that has least which its neighbours and the present text lack. */
function leastMissed(earlier: Earlier[], present: string): number {
  const texts = earlier.map(({ text }) => text);
  const losses = texts.map((text, index) => {
    if (index < ALWAYS_KEPT) return Infinity;
    return uniqueLength(text, [present, texts[index - 1] ?? "", texts[index + 1] ?? ""]);
  });
  return losses.lastIndexOf(Math.min(...losses));
}

/** Enough to tell whether a text has changed since it was checked. */
export function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = (Math.imul(hash, 65599) + text.charCodeAt(index)) | 0;
  }
  return hash;
}

type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function has(value: unknown, type: string, ...names: string[]): value is Fields {
  return isObject(value) && names.every((name) => typeof value[name] === type);
}

function holdsOnly(value: unknown, type: string): boolean {
  return isObject(value) && has(value, type, ...Object.keys(value));
}

/** Whether it has what every version of a record has. */
export function holdsWork(
  value: unknown,
): value is Fields & Pick<WorkRecord, "text" | "at" | "place" | "earlier"> {
  const isEarlier = (each: unknown) =>
    has(each, "string", "text", "why") && has(each, "number", "at");
  return (
    has(value, "string", "text", "place") &&
    has(value, "number", "at") &&
    Array.isArray(value.earlier) &&
    value.earlier.every(isEarlier)
  );
}

/** A record of this version or of version 2, in today's form. Undefined for anything else. */
export function asRecord(value: unknown): WorkRecord | undefined {
  if (!isObject(value) || value.version !== 2) return isRecord(value) ? value : undefined;
  // Its hashes were made in another way, so only the names of its problems still tell anything.
  const names = isObject(value.editions) ? Object.keys(value.editions) : null;
  const editions = names && Object.fromEntries(names.map((name) => [name, ""]));
  const edits = value.at ? { [String(value.since)]: value.at } : {};
  return asRecord({ ...value, version: VERSION, editions, starters: {}, edits });
}

export function isRecord(value: unknown): value is WorkRecord {
  return (
    holdsWork(value) &&
    value.version === VERSION &&
    holdsOnly(value.edits, "number") &&
    has(value, "string", "id", "title", "file") &&
    has(value, "number", "since") &&
    has(value, "boolean", "isSettled") &&
    holdsOnly(value.merged, "number") &&
    holdsOnly(value.starters, "number") &&
    (value.editions === null || holdsOnly(value.editions, "string")) &&
    Array.isArray(value.news) &&
    value.news.every((each) => typeof each === "string") &&
    (value.checked === null || has(value.checked, "string", "score", "edition"))
  );
}

/** What the JSON holds, or undefined if it is not JSON. */
export function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Brings a learner's work up to the present edition of the homework. */
import { filesIn, listingOf } from "./listing";
import { hashOf, keeping, type WorkRecord } from "./records";
import type { Site } from "./site";

type Problem = Site["problems"][number];

/** The piece of a stub that runs a program, which defines no name. */
const GUARD = "__name__";
/** Where a file's answers end, and what runs or tests them begins. */
const AFTER_THE_ANSWERS = /^(#+\n# Tests\n|#.*\bignore_rest\b|if __name__\b)/m;
const MOST_NEWS = 8;
/** The edition that is no problem's: see editions.py. */
const SHARED = "";

export const inWords = (names: string[]) => new Intl.ListFormat("en-GB").format(names);

/** Note what has changed since the record was written, and add the stubs of new problems. */
export function updated(record: WorkRecord, site: Site): WorkRecord {
  const { editions } = site;
  const before = record.editions ?? editions;
  const isAdded = (name: string) => !Object.hasOwn(before, name);
  const isChanged = (name: string) =>
    !isAdded(name) && ![editions[name], ""].includes(before[name]);
  const problems = Object.keys(editions).filter((name) => name !== SHARED);
  const added = problems.filter(isAdded);
  const changed = problems.filter(isChanged);
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(editions, name));

  const { listing, starters, isOutdated, starterNews } = withNewStarter(record, site);
  const toStub = site.problems.filter(({ name }) => isAdded(name));
  const text = withStubs(listing, toStub, site);
  const isStubbed = (problem: Problem) => withStubs(listing, [problem], site) !== listing;
  const stubbed = toStub.filter(isStubbed).length === added.length ? ", now in your file" : "";
  const news = [
    ...starterNews,
    isChanged(SHARED) && "The overview, the rules or the given files have changed.",
    changed.length > 0 && `Changed: ${inWords(changed)}.`,
    added.length > 0 && `New: ${inWords(added)}${stubbed}.`,
    removed.length > 0 && `Removed: ${inWords(removed)}.`,
  ].filter((words) => words !== false);
  const unread = [...new Set([...record.news, ...news])].slice(-MOST_NEWS);
  const current = { ...record, text, editions, starters, news: unread };
  return isOutdated ? keeping(current, site.starter, "The new starter") : current;
}

/** Each file that the learner never edited follows the starter, and no other is touched. */
function withNewStarter(record: WorkRecord, site: Site) {
  const wanted = filesIn(site.starter, site.file);
  const starters = Object.fromEntries([...wanted].map(([name, text]) => [name, hashOf(text)]));
  if (record.at === 0) {
    return { listing: site.starter, starters, isOutdated: false, starterNews: [] };
  }
  const files = filesIn(record.text, site.file);
  const before = new Map(Object.entries(record.starters));
  const changed = [...files.keys()].filter(
    (name) => before.has(name) && before.get(name) !== starters[name],
  );
  const isEdited = (name: string) => hashOf(files.get(name) ?? "") !== before.get(name);
  const isOutdated = changed.some((name) => wanted.has(name) && isEdited(name));
  const renewed = changed.filter((name) => wanted.has(name) && !isEdited(name));
  const dropped = changed.filter((name) => !wanted.has(name));
  const added = [...wanted.keys()].filter((name) => !files.has(name));
  const own = [...files].filter(([name]) => isEdited(name) || !changed.includes(name));
  const starterNews = [
    isOutdated && "The starter has changed, and the new one is under Versions.",
    renewed.length > 0 && `You had not edited ${inWords(renewed)}, so you have the new starter's.`,
    added.length > 0 && `You now hand in ${inWords(added)} too.`,
    dropped.length > 0 && `It no longer asks for ${inWords(dropped)}.`,
  ];
  const listing = listingOf(new Map([...wanted, ...own]), site.file);
  return { listing, starters, isOutdated, starterNews };
}

/** The problems that have a stub, and of which the text has neither that nor an answer. */
export function problemsNotIn(text: string, site: Site): Problem[] {
  const isThere = ({ names }: Problem) => names.some((name) => defines(text, name));
  const chosen = site.problems.filter(isThere).map(({ oneOf }) => oneOf);
  return site.problems.filter(
    (problem) =>
      !(problem.oneOf && chosen.includes(problem.oneOf)) &&
      withStubs(text, [problem], site) !== text,
  );
}

/** Add what the text lacks of these problems' stubs, and change nothing that it has. */
export function withStubs(listing: string, problems: Problem[], site: Site): string {
  const files = filesIn(listing, site.file);
  for (const problem of problems) {
    files.set(problem.file, withStub(files.get(problem.file) ?? "", problem));
  }
  return listingOf(files, site.file);
}

function withStub(text: string, problem: Problem): string {
  if (problem.names.some((name) => defines(text, name))) return text;
  let result = text;
  for (const { name, code } of problem.stub) {
    if (defines(result, name)) continue;
    const end = name === GUARD ? result.length : endOfAnswers(result);
    const [above, below] = [result.slice(0, end), result.slice(end)];
    const gap = "\n\n\n".slice(/\n{0,3}$/.exec(above)?.[0].length);
    result = `${above}${above && gap}${code}\n${below && "\n\n"}${below}`;
  }
  return result;
}

function endOfAnswers(text: string): number {
  const end = AFTER_THE_ANSWERS.exec(text)?.index;
  if (end === undefined) return text.length;
  // The comments right above that line belong with it.
  return text.slice(0, end).replace(/(^|\n)(#.*\n)+$/, "$1").length;
}

/** By its look alone, as the text need not be valid Python. */
function defines(text: string, name: string): boolean {
  if (name === GUARD) return /^if __name__\b/m.test(text);
  if (!/^[\p{ID_Continue}]+$/u.test(name)) return false;
  const forms = [
    `(async +)?(def|class) +${name} *[(:\\[]`,
    `${name} *[:=]`,
    `(from +\\S+ +)?import +(.*[ ,(])?${name}(?!\\p{ID_Continue})`,
  ];
  return new RegExp(`^(${forms.join("|")})`, "mu").test(text);
}

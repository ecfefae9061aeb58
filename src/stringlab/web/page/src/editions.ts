/** Brings a learner's work up to the present edition of the homework. */
import { filesIn, listingOf, withEveryFile } from "./listing";
import { keeping, type WorkRecord } from "./records";
import type { Site } from "./site";

type Problem = Site["problems"][number];

/** The piece of a stub that runs a program, which defines no name. */
const GUARD = "__name__";
/** Where a file's answers end, and what runs or tests them begins. */
const AFTER_THE_ANSWERS = /^(#+\n# Tests\n|#.*\bignore_rest\b|if __name__\b)/m;
const MOST_NEWS = 8;
/** The editions that are no problem's: see editions.py. */
const SHARED = "";
const STARTER = "(starter)";

export const inWords = (names: string[]) => new Intl.ListFormat("en-GB").format(names);

/** Note what has changed since the record was written, and add the stubs of new problems. */
export function updated(record: WorkRecord, site: Site): WorkRecord {
  const { editions } = site;
  const before = record.editions ?? editions;
  const isAdded = (name: string) => !Object.hasOwn(before, name);
  const isChanged = (name: string) =>
    !isAdded(name) && ![editions[name], ""].includes(before[name]);
  const problems = Object.keys(editions).filter((name) => name !== SHARED && name !== STARTER);
  const added = problems.filter(isAdded);
  const changed = problems.filter(isChanged);
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(editions, name));

  const toStub = site.problems.filter(({ name }) => isAdded(name));
  const whole = withEveryFile(record.text, site.starter, site.file);
  const text = record.at === 0 ? site.starter : withStubs(whole, toStub, site);
  const stubbed = record.at > 0 && text !== record.text ? ", now in your file" : "";
  const newFiles = [...filesIn(whole, site.file).keys()].filter(
    (name) => !filesIn(record.text, site.file).has(name),
  );
  // A starter changes with the list of problems, which is news of its own.
  const hasNewStarter = record.at > 0 && isChanged(STARTER) && added.length + removed.length === 0;
  const news = [
    hasNewStarter &&
      "The starter has changed. Your code has not: the new starter is under Versions.",
    record.at > 0 && newFiles.length > 0 && `You now hand in ${inWords(newFiles)} too.`,
    isChanged(SHARED) && "The overview, the rules or the given files have changed.",
    changed.length > 0 && `Changed: ${inWords(changed)}.`,
    added.length > 0 && `New: ${inWords(added)}${stubbed}.`,
    removed.length > 0 && `Removed: ${inWords(removed)}.`,
  ].filter((words) => words !== false);
  const unread = [...new Set([...record.news, ...news])].slice(-MOST_NEWS);
  const current = { ...record, text, editions, news: unread };
  return hasNewStarter ? keeping(current, site.starter, "The new starter") : current;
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

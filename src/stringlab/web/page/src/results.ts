/** The result of the latest check: its panel, the score, the ticks and the marks in the editor. */
import { type Checkpoint, prose } from "./checkpoint";
import { byId, element, fill } from "./dom";
import { inWords } from "./editions";
import type { Editor } from "./editor";
import { failureCard, rowOf, unjudgedCard } from "./failure";
import { announce, type Jobs } from "./jobs";
import type { Place } from "./listing";
import type { Mark } from "./pane";
import type { Reading } from "./reading";
import type { Site } from "./site";
import type { Checked, Remark } from "./types";

const STALE = "You have changed your code since this check.";
const HAND_IN = "Nothing is handed in from here. Press Download, and hand in that file.";

export class Results {
  private readonly panel = byId("results");
  private readonly welcome = [...this.panel.children];
  private shown: { checked: Checked; at: Checkpoint; status: string } | null = null;

  constructor(
    private readonly site: Site,
    private readonly editor: Editor,
    private readonly jobs: Jobs,
    private readonly reading: Reading,
  ) {
    editor.onEdit(() => this.refresh());
  }

  show(checked: Checked, at: Checkpoint): void {
    const status = `${checked.score}. ${headline(checked)}`;
    this.shown = { checked, at, status };
    const parts = sections(checked, at, this.site, this.jobs, this.reading.chosenName);
    fill(this.panel, element("h2", "stale", STALE), ...parts);
    this.editor.light([]);
    this.refresh();
    announce(at.isCurrent ? status : STALE);
    this.panel.scrollTop = 0;
    this.panel.querySelector("h2:not(.stale)")?.scrollIntoView({ block: "nearest" });
  }

  /** Scroll down to the first failing case if what is above it pushes it out of view. */
  keepFailureInView(): void {
    const facts = this.panel.querySelector(".failure .facts")?.getBoundingClientRect();
    const panel = this.panel.getBoundingClientRect();
    if (!facts || facts.bottom <= panel.bottom) return;
    // After an edit, a banner sticks to the top of the panel.
    const bannerHeight = this.panel.querySelector(".stale")?.clientHeight ?? 0;
    this.panel.scrollTop += Math.max(Math.floor(facts.top - panel.top - bannerHeight), 0);
  }

  clear(): void {
    if (byId("status").textContent === this.shown?.status) announce("");
    this.shown = null;
    fill(this.panel, ...this.welcome);
    this.editor.light([]);
    this.refresh();
  }

  /** The failure stays in view while it is mended, but nothing vouches for code that has changed. */
  private refresh(): void {
    const { shown } = this;
    const current = shown?.at.isCurrent ? shown.checked : null;
    this.panel.classList.toggle("outdated", Boolean(shown && !current));
    byId("score").textContent = current?.score ?? "";
    byId("score").hidden = !current;
    const said = byId("status").textContent;
    if (!current && said === shown?.status) announce("");
    if (shown && current && said === STALE) announce(shown.status);
    // A file that cannot be read says nothing of any one problem.
    this.reading.showResults(current && !current.unreadable ? current.problems : []);
    shown?.at.renumberLinks();
    this.editor.mark(shown ? shown.at.moved(marks(shown.checked)) : []);
  }
}

function headline(checked: Checked): string {
  const named = (status: string) =>
    checked.problems.filter((problem) => problem.status === status).map(({ name }) => name);
  const failed = named("failed");
  const unjudged = named("unjudged");
  if (checked.unreadable) return `${checked.unreadable} See line ${checked.rules[0]?.lines[0]}.`;
  if (failed.length) return `${failed.join(", ")} ${failed.length > 1 ? "fail" : "fails"}.`;
  const losses = checked.problems.flatMap(({ loss }) => loss || []);
  if (losses.length) return `A broken rule costs ${inWords(losses)}.`;
  if (unjudged.length) return `This page cannot judge ${unjudged.join(", ")}.`;
  if (checked.rules.length) return "A rule is broken.";
  const style = `style may cost about ${checked.styleCost}`;
  if (checked.ok && checked.styleCost) return `All passes, but ${style}.`;
  if (checked.ok && checked.hasHandMarked) return "All passes. The rest is marked by hand.";
  if (checked.ok) return "Full marks.";
  return named("passed").length ? "All that you have written passes." : "Nothing is attempted yet.";
}

function sections(
  checked: Checked,
  at: Checkpoint,
  site: Site,
  jobs: Jobs,
  chosenName: string | undefined,
): (HTMLElement | false | "")[] {
  const problems = checked.unreadable ? [] : checked.problems;
  const attempted = problems.filter(({ status }) => status !== "not_attempted");
  const verdicts = attempted.map(({ name, status, verdict }) =>
    element("li", "", element("code", "", name), " ", element("span", status, verdict)),
  );
  const chosenFirst = [
    ...problems.filter(({ name }) => name === chosenName),
    ...problems.filter(({ name }) => name !== chosenName),
  ];
  const failures = chosenFirst.flatMap(({ name, failure, whyUnjudged }) =>
    failure && !whyUnjudged ? failureCard(name, failure, at, jobs) : [],
  );
  const unjudged = chosenFirst.filter(({ whyUnjudged }) => whyUnjudged);
  const cards = [...failures, ...unjudged.map((result) => unjudgedCard(result, at, site))];
  const notes = checked.notes.map((note) => element("li", "", note));
  const printed = [
    element("pre", "", checked.printed),
    checked.isPrintedCut && element("p", "quiet small", "The output is cut here."),
  ];
  return [
    element(
      "h2",
      checked.ok ? "while-current passed" : "while-current",
      checked.unreadable || headline(checked),
    ),
    verdicts.length > 0 && element("ul", "verdicts while-current", ...verdicts),
    checked.ok && element("p", "while-current", HAND_IN),
    ...cards,
    checked.rules.length > 0 && !checked.unreadable && element("h3", "", "Rules"),
    checked.rules.length > 0 && remarks(checked.rules, at),
    notes.length > 0 && element("h3", "while-current", "Notes"),
    notes.length > 0 && element("ul", "while-current", ...notes),
    checked.printed && folded("Printed by the top level of your file", true, ...printed),
    checked.style.length > 0 &&
      folded(checked.styleTitle, cards.length === 0, remarks(checked.style, at)),
  ];
}

function folded(title: string, isOpen: boolean, ...parts: (HTMLElement | false)[]): HTMLElement {
  const details = element("details", "", element("summary", "", title), ...parts);
  details.open = isOpen;
  return details;
}

function remarks(all: Remark[], at: Checkpoint): HTMLElement {
  const rows = all.map(({ file, lines, words, code, isCostly }) => {
    const links = lines.flatMap((line) => [at.lineLink({ file, line }), " "]);
    return element(
      "li",
      isCostly ? "costly" : "",
      ...links,
      prose(words),
      code && element("pre", "", code),
    );
  });
  return element("ul", "", ...rows);
}

function marks(checked: Checked): (Mark & Place)[] {
  const isFailing = checked.problems.some(({ failure }) => failure);
  const of = (all: Remark[], severity: Mark["severity"]) =>
    all.flatMap(({ file, lines, words, isCostly }) =>
      lines.map((line) => ({
        file,
        line,
        severity: isCostly ? "error" : severity,
        message: words,
      })),
    );
  const errors = checked.problems.flatMap(({ failure, whyUnjudged }): (Mark & Place)[] => {
    const message = rowOf(failure, "error")?.text;
    const { file = "", line } = rowOf(failure, "code") ?? {};
    if (!message || !line || checked.unreadable || whyUnjudged) return [];
    return [{ file, line, severity: "error", message }];
  });
  return [
    ...errors,
    ...of(checked.rules, checked.unreadable ? "error" : "warning"),
    ...of(checked.style, isFailing ? "hint" : "info"),
  ];
}

/** The result of a check, or of a call of the learner's own. */
import { byId, element, facts, fill } from "./dom";
import type { Mark } from "./editor";
import { type Checkpoint, failureCard, failureFacts, rowOf } from "./failure";
import type { Checked, Explained, Remark } from "./types";

const STALE = "You have changed your code since this result.";

export function showChecked(checked: Checked, at: Checkpoint): void {
  const failing = checked.unreadable ? [] : checked.problems.filter(({ failure }) => failure);
  const attempted = checked.problems.filter(({ status }) => status !== "not_attempted");
  const rows = attempted.map(({ name, status, verdict }) =>
    element("li", "", element("code", "", name), " ", element("span", status, verdict)),
  );
  const style = element(
    "details",
    "",
    element("summary", "", checked.styleTitle),
    remarks(checked.style, at),
  );
  style.open = failing.length === 0;
  show(
    element("h2", checked.ok ? "passed" : "", checked.unreadable || headline(checked)),
    !checked.unreadable && rows.length > 0 && element("ul", "verdicts", ...rows),
    ...failing.map(({ name, failure }) => failure && failureCard(name, failure, at)),
    checked.rules.length > 0 && !checked.unreadable && element("h3", "", "Rules"),
    checked.rules.length > 0 && remarks(checked.rules, at),
    checked.notes.length > 0 && element("h3", "", "Notes"),
    checked.notes.length > 0 &&
      element("ul", "", ...checked.notes.map((note) => element("li", "", note))),
    checked.style.length > 0 && style,
  );
  if (at.isCurrent) at.editor.mark(marks(checked, failing.length > 0));
  showWhetherCurrent(at);
}

export function headline(checked: Checked): string {
  const named = (status: string) =>
    checked.problems.filter((problem) => problem.status === status).map(({ name }) => name);
  const failed = named("failed");
  if (checked.unreadable) return `${checked.unreadable} See line ${checked.rules[0]?.lines[0]}.`;
  if (failed.length) return `${failed.join(", ")} ${failed.length > 1 ? "fail" : "fails"}.`;
  if (checked.rules.length) return "A rule is broken.";
  if (checked.ok && checked.hasHandMarked) return "All passes. The rest is marked by hand.";
  if (checked.ok) return "Full marks.";
  return named("passed").length ? "All that you have written passes." : "Nothing is attempted yet.";
}

export function showCall(explained: Explained, at: Checkpoint): void {
  const { call, failure, error, result, printed, right } = explained;
  const own = facts([
    ["call", call && element("code", "", call)],
    [error ? "error" : "returned", element("code", error ? "failed" : "", error ?? result)],
    ["printed", printed && element("pre", "", printed)],
  ]);
  show(
    element("h2", right ? "passed" : "", callHeadline(explained)),
    element(
      "section",
      "card",
      failure ? failureFacts(failure, at) : own,
      call && at.steps(explained),
    ),
  );
  showWhetherCurrent(at);
}

export function callHeadline({ call, failure, error, right, suspects }: Explained): string {
  if (!call) return `Python cannot read line ${suspects[0]?.line}.`;
  if (failure) return "Your call gives a wrong answer.";
  if (error) return "Your call gives no answer.";
  return right ? "Your call gives the right answer." : "Your call ran; its answer is not checked.";
}

export function showWhetherCurrent(at: Checkpoint): void {
  const stale = byId("results").querySelector<HTMLElement>(".stale");
  if (stale) stale.hidden = at.isCurrent;
}

function show(...parts: Parameters<typeof fill>[1][]): void {
  fill(byId("results"), element("p", "stale", STALE), ...parts);
  byId("results").scrollTop = 0;
}

function remarks(all: Remark[], at: Checkpoint): HTMLElement {
  const rows = all.map(({ lines, words, code }) => {
    const links = lines.flatMap((line) => [at.lineLink(line), " "]);
    return element("li", "", ...links, words, code && element("pre", "", code));
  });
  return element("ul", "", ...rows);
}

function marks(checked: Checked, isFailing: boolean): Mark[] {
  const of = (all: Remark[], severity: Mark["severity"]) =>
    all.flatMap(({ lines, words }) => lines.map((line) => ({ line, severity, message: words })));
  const errors = checked.problems.flatMap(({ failure }): Mark[] => {
    const message = rowOf(failure, "error")?.text;
    const line = rowOf(failure, "code")?.line;
    return message && line && !checked.unreadable ? [{ line, severity: "error", message }] : [];
  });
  return [
    ...errors,
    ...of(checked.rules, checked.unreadable ? "error" : "warning"),
    ...of(checked.style, isFailing ? "hint" : "info"),
  ];
}

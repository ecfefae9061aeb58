/** The list of problems, and the statement of the chosen one. */
import MarkdownIt from "markdown-it";
import { button, byId, element, fill } from "./dom";
import { lastPlace, notePlace } from "./place";
import type { Site } from "./site";
import type { ProblemResult } from "./types";
import { isNarrow } from "./views";

// It escapes any HTML in its input.
const markdown = new MarkdownIt({ html: false });
/** So many characters fit on a line of any screen. */
const LONGEST_SHORT_CODE = 20;
const SIGNS = { passed: "✓", failed: "✗", forfeit: "!", unjudged: "?", not_attempted: "" };

/** As in "1 pt", "0 / 1 pt" and "2 pts". */
function withUnit(points: string): string {
  return `${points} ${points.split(" ").at(-1) === "1" ? "pt" : "pts"}`;
}

function render(text: string, target: HTMLElement): void {
  target.innerHTML = markdown.render(text);
  for (const wide of target.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  for (const code of target.querySelectorAll(":not(pre) > code")) {
    code.classList.toggle("short", code.textContent.length <= LONGEST_SHORT_CODE);
  }
  for (const link of target.querySelectorAll("a")) link.target = "_blank";
}

export class Reading {
  /** The problem chosen in the list. Undefined for the overview, or a problem marked by hand. */
  chosenName: string | undefined;
  private readonly entries: HTMLButtonElement[];

  constructor(
    private readonly site: Site,
    private readonly onChoice: (problem: Site["problems"][number]) => void,
  ) {
    const names = [...site.problems, ...site.handMarked].map((problem) => problem.name);
    const labels = ["Overview and rules", ...names];
    this.entries = labels.map((label, index) =>
      button("", () => {
        this.choose(index);
        notePlace({ chosen: label });
        if (isNarrow() && !site.problems[index - 1]) byId("statement").scrollIntoView();
      }),
    );
    fill(this.entries[0] as HTMLElement, element("span", "", labels[0]));
    site.handMarked.forEach(({ name, points }, index) => {
      fill(
        this.entries[1 + site.problems.length + index] as HTMLElement,
        element("span", "name", name, element("i", "quiet", " marked by hand")),
        element("span", "sign"),
        element("span", "quiet points", withUnit(points)),
      );
    });
    fill(byId("problems"), ...this.entries.map((entry) => element("li", "", entry)));
    this.showResults([]);
    this.choose(Math.max(labels.indexOf(lastPlace.chosen ?? ""), 0));
  }

  showResults(results: ProblemResult[]): void {
    this.site.problems.forEach((problem, index) => {
      const result = results[index];
      const status = result?.status ?? (problem.whyUnjudged ? "unjudged" : "not_attempted");
      const sign = element("span", `sign ${status}`, SIGNS[status]);
      sign.setAttribute("aria-hidden", "true");
      const points =
        result && !["not_attempted", "unjudged"].includes(status) ? result.points : problem.points;
      const isRival = problem.oneOf && this.site.problems[index - 1]?.oneOf === problem.oneOf;
      fill(
        this.entries[index + 1] as HTMLElement,
        element(
          "span",
          "name",
          isRival && element("i", "quiet", "or "),
          problem.name,
          problem.whyUnjudged && element("i", "quiet", " cannot be judged here"),
        ),
        sign,
        element("span", "quiet points", problem.bonus ? `${points} bonus` : withUnit(points)),
      );
    });
  }

  private choose(chosen: number): void {
    for (const [index, entry] of this.entries.entries()) {
      entry.setAttribute("aria-current", String(index === chosen));
    }
    const problem = this.site.problems[chosen - 1];
    this.chosenName = problem?.name;
    const listed = [...this.site.problems, ...this.site.handMarked][chosen - 1];
    // The page has the title already.
    const text = listed?.statement ?? this.site.overview.replace(/^# .*/, "## Overview");
    render(text, byId("statement"));
    byId("statement-scroller").scrollTop = 0;
    // A narrow screen shows the problem's code, with its statement folded above it.
    byId("brief").hidden = !problem;
    if (!problem) return;
    byId("brief-name").textContent = problem.name;
    render(text, byId("brief-text"));
    this.onChoice(problem);
    byId("brief-text").scrollTop = 0;
  }
}

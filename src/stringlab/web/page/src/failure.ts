/** A failing call, which opens into its steps and into help that comes a little at a time. */
import { button, element, facts, present } from "./dom";
import type { Editor } from "./editor";
import type { Jobs } from "./jobs";
import { stepper } from "./stepper";
import type { Explained, Failure } from "./types";

/** What a result was worked out from. Its lines mean nothing once the code has changed. */
export class Checkpoint {
  readonly source: string;

  constructor(
    readonly editor: Editor,
    readonly jobs: Jobs,
  ) {
    this.source = editor.text;
  }

  get isCurrent(): boolean {
    return this.editor.text === this.source;
  }

  light(lines: number[], kind?: "suspect"): void {
    if (this.isCurrent) this.editor.light(lines, kind);
  }

  lineLink(line: number): HTMLElement {
    return button(`Line ${line}`, () => this.editor.goTo(line), "link");
  }

  steps(explained: Explained): HTMLElement {
    return stepper(explained.steps, (line) => this.light([line]));
  }
}

export function failureFacts(failure: Failure, at: Checkpoint): HTMLElement {
  const { outcome, differsAt, line, code } = failure;
  const letters = [...outcome];
  const got =
    differsAt === null
      ? [outcome]
      : [
          letters.slice(0, differsAt).join(""),
          element("mark", "", letters[differsAt] ?? " "),
          letters.slice(differsAt + 1).join(""),
        ];
  // A line that only the hint is about would give the hint away.
  const where = failure.label === "error" && line !== null;
  return facts([
    ["call", element("code", "", failure.call)],
    ["expected", element("code", "passed", failure.expected)],
    [failure.label, element("code", "failed", ...got)],
    ["where", where && element("span", "", at.lineLink(line), " ", element("code", "", code))],
    ["printed", failure.printed && element("pre", "", failure.printed)],
    ["groups", failure.groups],
  ]);
}

export function failureCard(problem: string, failure: Failure, at: Checkpoint): HTMLElement {
  const { source, jobs } = at;
  const opened = element("div", "opened");
  const open = (part: HTMLElement) => {
    opened.append(part);
    present(part);
  };

  const stepThrough = button("Step through it", async () => {
    const traced = await jobs.run("Tracing…", (py) => py.run({ kind: "trace", source, problem }));
    if (!traced) return;
    stepThrough.remove();
    open(at.steps(traced));
  });

  const offer = (label: string, action: () => void) => {
    help.textContent = label;
    help.onclick = action;
  };
  const showHint = () => {
    open(element("p", "help", element("b", "", "Hint. "), failure.hint));
    offer("Show me where", showWhere);
  };
  const showWhere = async () => {
    const doing = "Looking for the line at fault…";
    const found = await jobs.run(doing, (py) => py.run({ kind: "search", source, problem }));
    if (!found) return;
    at.light(
      found.suspects.map(({ line }) => line),
      "suspect",
    );
    open(suspects(found, at));
    if (!found.changes.length) return help.remove();
    offer("Show the change", () => {
      help.remove();
      open(changes(found));
    });
  };
  const help = element("button");
  if (failure.hint) offer("Give me a hint", showHint);
  else offer("Show me where", showWhere);

  return element(
    "section",
    "card failure",
    element("h3", "", `The smallest input found that breaks ${problem}`),
    failureFacts(failure, at),
    opened,
    element("div", "actions", stepThrough, help),
  );
}

function suspects(found: Explained, at: Checkpoint): HTMLElement {
  const rows = found.suspects.map(({ line, code, why }) =>
    element("p", "", at.lineLink(line), " ", element("code", "", code), element("br"), why),
  );
  return element("div", "help", found.doubt && element("p", "", found.doubt), ...rows);
}

function changes(found: Explained): HTMLElement {
  const rows = found.changes.map(([sign, line, code]) =>
    element(sign === "+" ? "ins" : "del", "", `${sign} ${String(line).padStart(3)}  ${code}\n`),
  );
  const words = element("p", "", "With this change, every case passes:");
  return element("div", "help", words, element("pre", "", ...rows));
}

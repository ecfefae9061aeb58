/** A failing call, which opens into its steps and into help that comes a little at a time. */
import { button, element, facts, present } from "./dom";
import type { Editor } from "./editor";
import type { Jobs } from "./jobs";
import { stepper } from "./stepper";
import type { Explained, Failure, FailureRow } from "./types";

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

export function rowOf(failure: Failure | null, kind: FailureRow["kind"]): FailureRow | undefined {
  return failure?.rows.find((row) => row.kind === kind);
}

export function failureFacts(failure: Failure, at: Checkpoint): HTMLElement {
  // The hint waits until it is asked for, and a line that only the hint is about would give it away.
  const hidden = rowOf(failure, "error") ? ["hint"] : ["hint", "code"];
  const shown = failure.rows.filter(({ kind }) => !hidden.includes(kind));
  return facts([
    ["call", element("code", "", failure.call)],
    ...shown.map((row): [string, HTMLElement] => [
      row.line === null ? row.label : "where",
      rowContent(row, at),
    ]),
  ]);
}

function rowContent(row: FailureRow, at: Checkpoint): HTMLElement {
  if (row.line !== null)
    return element("span", "", at.lineLink(row.line), " ", element("code", "", row.text));
  if (row.kind === "expected") return element("code", "passed", row.text);
  if (row.kind === "got" || row.kind === "error") return element("code", "failed", ...marked(row));
  return element(row.kind === "groups" ? "span" : "pre", "", row.text);
}

/** A row's text, with the first character that differs marked. */
function marked({ text, differsAt }: FailureRow): (string | HTMLElement)[] {
  if (differsAt === null) return [text];
  const letters = [...text]; // Python counts code points, and a JavaScript index does not.
  return [
    letters.slice(0, differsAt).join(""),
    element("mark", "", letters[differsAt] ?? " "),
    letters.slice(differsAt + 1).join(""),
  ];
}

export function failureCard(problem: string, failure: Failure, at: Checkpoint): HTMLElement {
  const { source, jobs } = at;
  const hint = rowOf(failure, "hint")?.text;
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
    open(element("p", "help", element("b", "", "Hint. "), hint));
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
  if (hint) offer("Give me a hint", showHint);
  else offer("Show me where", showWhere);

  return element(
    "section",
    "card failure",
    element("h3", "", failure.title),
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

/** A failing call, which opens into its steps and into help that comes a little at a time. */
import { type Checkpoint, prose } from "./checkpoint";
import { button, element, facts, present } from "./dom";
import { downloadName } from "./handing";
import type { Jobs } from "./jobs";
import { inATerminal } from "./pack";
import type { Site } from "./site";
import { stepper } from "./stepper";
import type { Explained, Failure, FailureRow, ProblemResult } from "./types";

export function rowOf(failure: Failure | null, kind: FailureRow["kind"]): FailureRow | undefined {
  return failure?.rows.find((row) => row.kind === kind);
}

function failureFacts(failure: Failure, at: Checkpoint, withheld: string[]): HTMLElement {
  const shown = failure.rows.filter(({ kind }) => !withheld.includes(kind));
  return facts([
    [failure.label, element("code", "", failure.call)],
    ["test at", failure.test && at.testLink(failure.test)],
    ...shown.map((row): [string, HTMLElement] => [
      row.line === null ? row.label : "where",
      rowContent(row, at),
    ]),
  ]);
}

function rowContent(row: FailureRow, at: Checkpoint): HTMLElement {
  if (row.line !== null)
    return element(
      "span",
      "",
      at.lineLink({ file: row.file, line: row.line }),
      " ",
      element("code", "", row.text),
    );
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

/** A problem that the browser cannot judge, with any case on which that showed. */
export function unjudgedCard(result: ProblemResult, at: Checkpoint, site: Site): HTMLElement {
  const elsewhere =
    " That is no verdict on your code. To have it judged, download your work to a computer. There, ";
  const command = `check ${downloadName(site.starter, site)}`;
  return element(
    "section",
    "card not-judged",
    element("h3", "", `Why ${result.name} is not judged`),
    element("p", "", result.whyUnjudged, elsewhere, ...inATerminal(site, command)),
    result.failure && failureFacts(result.failure, at, []),
  );
}

export function failureCard(
  problem: string,
  failure: Failure,
  at: Checkpoint,
  jobs: Jobs,
): HTMLElement {
  const { source } = at;
  const hint = rowOf(failure, "hint")?.text ?? "";
  const opened = element("div", "opened");
  const open = (part: HTMLElement) => {
    opened.append(part);
    present(part);
  };

  let traced: Explained | null = null;
  const stepThrough = button("Step through it", async () => {
    const found = traced ?? (await jobs.run("Tracing…", { kind: "trace", source, problem }));
    if (!found) return;
    stepThrough.remove();
    open(stepper(found.steps, at));
  });

  const offer = (label: string, action: () => void) => {
    help.textContent = label;
    // The second half of a double click must not give away more than the first.
    help.onclick = (event) => event.detail > 1 || action();
  };
  const showHint = () => {
    open(element("p", "help", element("b", "", "Hint. "), prose(hint)));
    offer("Show me where", showWhere);
  };
  const showWhere = async () => {
    const job = { kind: "search", source, problem } as const;
    const found = await jobs.run("Looking for the line at fault…", job, (soFar) => {
      traced = soFar; // So that the steps can be opened while the search goes on.
    });
    if (!found) return;
    open(suspects(found, at));
    if (found.comparison) opened.append(comparison(found, at));
    at.light(found.suspects, found.isGuess ? "guess" : "suspect");
    if (!found.changes.length) return help.remove();
    offer("Show the change", () => {
      help.remove();
      open(changes(found));
    });
  };
  const help = element("button");
  if (hint) offer("Give me a hint", showHint);
  else offer("Show me where", showWhere);

  // The hint waits until it is asked for, and a line that only the hint is about would give it away.
  const withheld = rowOf(failure, "error") ? ["hint"] : ["hint", "code"];
  return element(
    "section",
    "card failure",
    element("h3", "", failure.title),
    failureFacts(failure, at, withheld),
    opened,
    element("div", "actions while-current", stepThrough, help),
  );
}

function suspects(found: Explained, at: Checkpoint): HTMLElement {
  const rows = found.suspects.map(({ code, why, ...place }) =>
    element(
      "p",
      found.isGuess ? "guess" : "proven",
      found.isGuess && element("i", "", "Perhaps: "),
      at.lineLink(place),
      " ",
      element("code", "", code),
      element("br"),
      prose(why),
    ),
  );
  return element("div", "help", found.doubt && element("p", "", prose(found.doubt)), ...rows);
}

function comparison({ contrast, comparison }: Explained, at: Checkpoint): HTMLElement {
  const [headings = [], ...rows] = comparison?.rows ?? [];
  const cell = (text: string) => element("td", "", element("pre", "", text));
  return element(
    "div",
    "help contrast",
    element("p", "", prose(comparison?.words ?? "")),
    contrast?.line
      ? element(
          "p",
          "",
          at.lineLink({ file: contrast.file, line: contrast.line }),
          " ",
          element("code", "", contrast.code ?? ""),
        )
      : "",
    element(
      "table",
      "",
      element("tr", "", ...headings.map((text) => element("th", "", text))),
      ...rows.map(([label, ...cells]) =>
        element("tr", "", element("th", "", label), ...cells.map(cell)),
      ),
    ),
  );
}

function changes(found: Explained): HTMLElement {
  const rows = found.changes.flatMap(({ file, lines }) => [
    file && element("b", "", `${file}\n`),
    ...lines.map(([sign, line, code]) => {
      const number = element("span", "while-current", `${String(line).padStart(3)}  `);
      return element(sign === "+" ? "ins" : "del", "", `${sign} `, number, `${code}\n`);
    }),
  ]);
  const words = element("p", "", "With this change, every case passes:");
  return element("div", "help", words, element("pre", "", ...rows));
}

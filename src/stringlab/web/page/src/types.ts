/** The shapes that Python hands to the page: see in_browser.py. */

/** One labelled fact about a failure, as reports/failure_view.py lays it out. */
export interface FailureRow {
  kind: "dialogue" | "what" | "expected" | "got" | "error" | "code" | "printed" | "hint" | "groups";
  label: string;
  text: string;
  differsAt: number | null;
  line: number | null;
}

export interface Failure {
  title: string;
  label: string;
  call: string;
  rows: FailureRow[];
}

export interface ProblemResult {
  name: string;
  status: "passed" | "failed" | "forfeit" | "not_attempted" | "unjudged";
  points: string;
  verdict: string;
  failure: Failure | null;
  whyUnjudged: string;
}

export interface Remark {
  lines: number[];
  words: string;
  code: string;
}

export interface Checked {
  score: string;
  ok: boolean;
  hasHandMarked: boolean;
  unreadable: string;
  problems: ProblemResult[];
  rules: Remark[];
  style: Remark[];
  styleTitle: string;
  notes: string[];
  /** By the file's top level. */
  printed: string;
  isPrintedCut: boolean;
}

/** docs/trace.md says what each field holds. */
export interface Step {
  kind: "case" | "call" | "line" | "return" | "yield" | "resume" | "raise" | "end" | "fold";
  depth: number;
  line: number;
  last_line: number;
  function: string;
  code: string;
  words: string;
  changed: Record<string, string>;
  shared: Record<string, string>;
  details: Record<string, string[]>;
  result: string | null;
  printed: string;
  typed: string[];
  prompts: string[];
  raised: string | null;
  caught: string | null;
  inside: Step[];
}

export interface Suspect {
  line: number;
  why: string;
  code: string;
}

export interface Explained {
  steps: Step[];
  /** Whether the suspects are neither proven nor shown by the run itself. */
  isGuess: boolean;
  doubt: string;
  suspects: Suspect[];
  contrast: { line: number | null; code: string | null } | null;
  /** The contrast in words. The first row holds the headings. */
  comparison: { words: string; rows: [label: string, wrong: string, right: string][] } | null;
  changes: [sign: "+" | "-", line: number, code: string][];
}

/** What was given to the prompt, and the lines then typed for it. Null is the end of input. */
export interface Entry {
  code: string;
  typed: (string | null)[];
}

/** A stretch of the prompt's screen: see screen.py. */
export interface Piece {
  kind: "source" | "printed" | "typed" | "value" | "where" | "error" | "note" | "right" | "wrong";
  text: string;
  line: number | null;
}

export interface Prompted {
  pieces: Piece[];
  isWaiting: boolean;
  hasEnded: boolean;
  steps: Step[];
}

export type Job =
  | { kind: "check"; source: string }
  | { kind: "trace" | "search"; source: string; problem: string }
  | { kind: "prompt"; source: string; entries: Entry[]; seed: number; withSteps: boolean };

export interface Answers {
  check: Checked;
  trace: Explained;
  search: Explained;
  prompt: Prompted;
}

/** What a search tells before it ends: first the steps, and then the share of it that is done. */
export interface News {
  traced?: Explained;
  share?: number;
}

/** A call during which a worker was ended. `call` is null until it is known which. */
export interface Loss {
  request: number;
  call: number | null;
  cause: "silence" | "crash" | "memory" | "stack" | "stack again";
  /** The learner's lines that were running, innermost first. */
  lines: number[];
}

export interface Boot {
  python: string;
  zips: string[];
  version: string;
  /** Python's code, as an earlier worker compiled it. */
  compiled?: WebAssembly.Module;
}

export type ToWorker = Boot | (Job & { losses: Loss[] });

export type FromWorker =
  | { type: "ready"; compiled?: WebAssembly.Module }
  | { type: "broken" }
  | ({ type: "news" } & News)
  | { type: "died"; loss: Loss }
  | { type: "beat"; request: number; call: number; isExact: boolean }
  | { type: "done"; answer?: Answers[Job["kind"]]; error?: string; isSpent: boolean };

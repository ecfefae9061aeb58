/** The shapes that Python hands to the page: see page_answers.py. */
import type { Place } from "./listing";

/** One labelled fact about a failure, as reports/failure_view.py lays it out. */
export interface FailureRow {
  kind: "dialogue" | "what" | "expected" | "got" | "error" | "code" | "printed" | "hint" | "groups";
  label: string;
  text: string;
  differsAt: number | null;
  file: string;
  line: number | null;
}

export interface Failure {
  title: string;
  label: string;
  call: string;
  rows: FailureRow[];
  /** Where it failed, if it is a test that can be read. */
  test: Place | null;
}

export interface ProblemResult {
  name: string;
  status: "passed" | "failed" | "forfeit" | "not_attempted" | "unjudged";
  points: string;
  verdict: string;
  failure: Failure | null;
  whyUnjudged: string;
  /** What broken rules take from it, if it is right. */
  loss: string;
}

export interface Remark {
  file: string;
  lines: number[];
  words: string;
  code: string;
  isCostly: boolean;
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
  styleCost: string;
  notes: string[];
  /** By the file's top level. */
  printed: string;
  isPrintedCut: boolean;
}

/** docs/trace.md says what each field holds. */
export interface Step {
  kind: "case" | "call" | "line" | "return" | "yield" | "resume" | "raise" | "end" | "fold";
  depth: number;
  file: string;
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

export interface Suspect extends Place {
  why: string;
  code: string;
}

export interface Explained {
  steps: Step[];
  /** Whether the suspects are neither proven nor shown by the run itself. */
  isGuess: boolean;
  doubt: string;
  suspects: Suspect[];
  contrast: { file: string; line: number | null; code: string | null } | null;
  /** The contrast in words. The first row holds the headings. */
  comparison: { words: string; rows: [label: string, wrong: string, right: string][] } | null;
  changes: { file: string; lines: [sign: "+" | "-", line: number, code: string][] }[];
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
  file: string;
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
  | {
      kind: "prompt";
      source: string;
      file: string;
      entries: Entry[];
      seed: number;
      withSteps: boolean;
    };

export interface Answers {
  check: Checked;
  trace: Explained;
  search: Explained;
  prompt: Prompted;
}

/** What a job tells before it ends. A search gives the steps, and then the share that is done. */
export interface News {
  traced?: Explained;
  share?: number;
  /** What any job is running just now: a function or the tests, and which case of a batch. */
  running?: { name: string; call: number };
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
  /** Python's code, as an earlier worker compiled it. */
  compiled?: WebAssembly.Module;
}

export type ToWorker = Boot | (Job & { losses: Loss[] });

export type FromWorker =
  | { type: "ready"; compiled?: WebAssembly.Module }
  | { type: "broken" }
  | ({ type: "news" } & News)
  | { type: "died"; loss: Loss }
  | { type: "beat"; request: number; call: number; isExact: boolean; name: string }
  | { type: "done"; answer?: Answers[Job["kind"]]; error?: string; isSpent: boolean };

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
  call: string;
  rows: FailureRow[];
}

export interface ProblemResult {
  name: string;
  status: "passed" | "failed" | "forfeit" | "not_attempted";
  points: string;
  verdict: string;
  failure: Failure | null;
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
}

export interface Step {
  kind: "call" | "line" | "return" | "raise" | "fold";
  depth: number;
  line: number;
  function: string;
  code: string;
  changed: Record<string, string>;
  result: string | null;
  printed: string;
}

export interface Explained {
  call: string | null;
  result: string | null;
  error: string | null;
  right: boolean | null;
  failure: Failure | null;
  printed: string;
  steps: Step[];
  doubt: string;
  suspects: { line: number; proven: boolean; why: string; code: string }[];
  changes: [sign: "+" | "-", line: number, code: string][];
}

export interface Job {
  kind: "check" | "trace" | "search";
  source: string;
  problem?: string;
  call?: string;
}

/** A call during which a worker was ended. `call` is null until it is known which. */
export interface Loss {
  request: number;
  call: number | null;
  cause: "silence" | "crash" | "memory";
}

export type ToWorker = { python: string; grader: string } | (Job & { losses: Loss[] });

export type FromWorker =
  | { type: "ready" | "broken" }
  | { type: "died"; cause: Loss["cause"] }
  | { type: "beat"; request: number; call: number; isExact: boolean }
  | { type: "done"; answer?: Checked | Explained; error?: string };

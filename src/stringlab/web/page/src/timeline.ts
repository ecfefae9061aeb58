/** Work out from a trace's steps what stands at each moment, inside its folds too. */
import type { Step } from "./types";

type Values = Record<string, string>;

export interface Moment {
  step: Step;
  /** A line that calls a helper has two moments: before the helper's steps, and after them. */
  phase: "whole" | "before" | "after";
  /** For the moment before: the helper's name. */
  helper: string;
  /** The folds that hide it, outermost first. */
  folds: Step[];
  function: string;
  own: Values;
  /** Globals and class attributes. */
  shared: Values;
  /** The screen so far, with what was typed. */
  printed: string;
}

interface Placed {
  step: Step;
  folds: Step[];
}

/** The moments that show when only these folds are open. A closed fold is one moment. */
export function visibleMoments(timeline: Moment[], open: Set<Step>): Moment[] {
  const visible: Moment[] = [];
  for (const moment of timeline) {
    const closed = moment.folds.find((fold) => !open.has(fold));
    if (closed && visible.at(-1)?.step === closed) visible.pop();
    visible.push(closed ? { ...moment, step: closed, phase: "whole" } : moment);
  }
  return visible;
}

export function timelineOf(steps: Step[]): Moment[] {
  const all = [...unfolded(steps, [])];
  const state = new State();
  const moments: Moment[] = [];
  const waiting: Placed[] = [];
  all.forEach(({ step, folds }, index) => {
    const next = all[index + 1];
    if (next && isWaitingFor(step, next.step)) {
      waiting.push({ step, folds });
      moments.push({
        ...state.before(step),
        step,
        phase: "before",
        helper: next.step.function,
        folds,
      });
      return;
    }
    moments.push({ ...state.after(step, true), step, phase: "whole", helper: "", folds });
    for (let last = waiting.at(-1); last; last = waiting.at(-1)) {
      if (next && isWaitingFor(last.step, next.step)) break;
      waiting.pop();
      // It is hidden with the step before it, if its own line or the next step is too.
      const around = [...last.folds, ...(next?.folds ?? [])];
      const hiding = folds.filter((fold) => around.includes(fold));
      const after = state.after(last.step, false);
      moments.push({ ...after, step: last.step, phase: "after", helper: "", folds: hiding });
    }
  });
  return moments;
}

function* unfolded(steps: Step[], folds: Step[]): Generator<Placed> {
  for (const step of steps) {
    if (step.inside.length) yield* unfolded(step.inside, [...folds, step]);
    else yield { step, folds };
  }
}

function isWaitingFor(step: Step, later: Step): boolean {
  if (later.kind === "case") return false;
  if (step.kind === "case") return true;
  return (step.kind === "line" || step.kind === "resume") && later.depth > step.depth;
}

/** The variables of every running call, and the screen. */
class State {
  private readonly frames: Values[] = [];
  /** The variables of each generator function's calls that have yielded. */
  private readonly paused = new Map<string, Values[]>();
  private prompt: Values = {};
  private shared: Values = {};
  private printed = "";

  before(step: Step) {
    this.enter(step);
    // A line reads its input before the helper that it calls, as in f(input()).
    if (step.typed.length) this.addToScreen(step);
    return this.seenFrom(step);
  }

  after(step: Step, isWhole: boolean) {
    if (isWhole) this.enter(step);
    if (isWhole || !step.typed.length) this.addToScreen(step);
    const changed = Object.entries(step.changed).filter(
      ([name]) => !Object.hasOwn(step.shared, name),
    );
    const own = { ...this.seenFrom(step).own, ...Object.fromEntries(changed) };
    if (step.kind === "case") this.prompt = own;
    else this.frames[step.depth] = own;
    this.shared = { ...this.shared, ...step.shared };
    if (step.kind === "yield")
      this.paused.set(step.function, [...(this.paused.get(step.function) ?? []), own]);
    return this.seenFrom(step);
  }

  private enter(step: Step): void {
    if (step.kind === "call") this.frames[step.depth] = {};
    if (step.kind !== "resume") return;
    // Of several generators of one function, the steps do not say which goes on.
    const paused = this.paused.get(step.function) ?? [];
    this.frames[step.depth] = paused.length === 1 ? (paused.pop() ?? {}) : {};
  }

  private addToScreen({ printed, typed, prompts }: Step): void {
    let rest = printed;
    typed.forEach((line, index) => {
      const prompt = prompts[index] ?? "";
      const end = Math.max(rest.indexOf(prompt), 0) + prompt.length;
      this.printed += `${rest.slice(0, end)}«${line}»\n`;
      rest = rest.slice(end);
    });
    this.printed += rest;
  }

  private seenFrom(step: Step) {
    const own = step.kind === "case" ? this.prompt : (this.frames[step.depth] ?? {});
    return { function: step.function, own, shared: this.shared, printed: this.printed };
  }
}

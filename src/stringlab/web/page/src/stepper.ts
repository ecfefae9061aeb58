/** Step forwards and back through one case, and into its folds. */
import type { Checkpoint } from "./checkpoint";
import { button, element, fill } from "./dom";
import type { Place } from "./listing";
import { type Moment, timelineOf, visibleMoments } from "./timeline";
import type { Step } from "./types";

const PROGRAM = "the program";

export function stepper(steps: Step[], at: Checkpoint): HTMLElement {
  const timeline = timelineOf(steps);
  if (!timeline.length)
    return element("p", "quiet stepper", "There are no steps of your file to show.");
  const opened = new Set<Step>();
  let moments = visibleMoments(timeline, opened);
  const slider = element("input");
  Object.assign(slider, { type: "range", min: 1, max: moments.length, value: 1 });
  slider.setAttribute("aria-label", "Step");
  const count = element("span", "quiet count");
  const state = element("div", "state");
  state.setAttribute("aria-live", "polite");

  const open = (fold: Step) => {
    opened.add(fold);
    moments = visibleMoments(timeline, opened);
    slider.max = String(moments.length);
    next.focus({ preventScroll: true });
    show(slider.valueAsNumber);
  };
  const show = (number: number) => {
    slider.valueAsNumber = number;
    const moment = moments[slider.valueAsNumber - 1] as Moment;
    const { step } = moment;
    count.textContent = `${slider.value} of ${moments.length}`;
    const hasCode = ["line", "resume", "case"].includes(step.kind);
    const hasRaised = step.raised && moment.phase !== "before";
    fill(
      state,
      element(
        "p",
        hasRaised ? "failed" : "",
        describe(moment),
        " ",
        step.inside.length > 0 && button("Open these steps", () => open(step)),
      ),
      hasCode && element("pre", "now", step.code),
      ...variables(moment),
      ...screen(moment.printed),
    );
    const printed = state.querySelector(".printed");
    if (printed) printed.scrollTop = printed.scrollHeight;
    at.light(linesOf(step));
  };
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const back = button("‹ Back", () => show(slider.valueAsNumber - 1));
  const next = button("Next ›", () => show(slider.valueAsNumber + 1));
  show(1);
  const controls = element("div", "controls", back, next, slider, count);
  return element("div", "stepper while-current", controls, state);
}

function describe({ step, phase, helper }: Moment): string {
  const subject =
    step.kind === "case" ? "This step" : `Line ${step.line}${step.file && ` of ${step.file}`}`;
  if (phase === "before") return `${subject} calls ${helper}.`;
  if (step.kind === "fold") return `… ${step.words}.`;
  if (step.kind === "call" && step.function !== PROGRAM) return `${step.function} is called.`;
  if (step.kind === "raise" || step.kind === "end" || step.kind === "call") return `${step.words}.`;
  if (step.raised) return `${subject} raises ${step.raised}`;
  if (step.caught) return `${subject} catches ${step.caught}`;
  if (step.kind === "case" && step.result) return `${subject} gives ${step.result}`;
  if (step.kind === "line" && step.words) return `${subject}: ${step.words}.`;
  return step.kind === "line" || step.kind === "case" ? `${subject} has run.` : step.words;
}

function variables(moment: Moment): HTMLElement[] {
  const { step, phase } = moment;
  const fresh = phase === "before" ? {} : step.changed;
  const group = (title: string, values: Moment["own"]) => {
    const chips = Object.entries(values).map(([name, value]) => {
      const isFresh = Object.hasOwn(fresh, name) && fresh[name] === value;
      const details = isFresh && Object.hasOwn(step.details, name) ? step.details[name] : [];
      const text = [`${name} = ${value}`, ...(details ?? [])].join("; ");
      return element("code", isFresh ? "chip fresh" : "chip", text);
    });
    return chips.length ? [element("h4", "", title), element("div", "chips", ...chips)] : [];
  };
  return [
    ...group(moment.function ? `In ${moment.function}` : "In these steps", moment.own),
    ...group(moment.function === PROGRAM ? "Variables" : "Shared", moment.shared),
  ];
}

function screen(printed: string): HTMLElement[] {
  if (!printed) return [];
  const text = element("pre", "printed", printed);
  text.tabIndex = 0;
  return [element("h4", "", "Printed"), text];
}

function linesOf({ kind, file, line, last_line }: Step): Place[] {
  if (!line) return [];
  const count = kind === "line" ? Math.max(last_line - line, 0) + 1 : 1;
  return Array.from({ length: count }, (_, index) => ({ file, line: line + index }));
}

/** Step forwards and back through one call. */
import { button, element, facts, fill } from "./dom";
import type { Step } from "./types";

interface Moment {
  step: Step;
  variables: Record<string, string>;
  fresh: string[];
  printed: string;
  words: string;
}

/** What stands at each step. A line that calls a helper has its effect only once that returns. */
function momentsOf(steps: Step[]): Moment[] {
  const frames: Record<string, string>[] = [];
  const waiting: (Step | undefined)[] = [];
  const moments: Moment[] = [];
  let printed = "";
  const add = (step: Step, changed: Step["changed"], words: string) => {
    frames[step.depth] = { ...(step.kind === "call" ? {} : frames[step.depth]), ...changed };
    const variables = frames[step.depth] ?? {};
    moments.push({ step, variables, fresh: Object.keys(changed), printed, words });
  };
  steps.forEach((step, index) => {
    const next = steps[index + 1];
    const callsHelper = step.kind === "line" && next?.kind === "call" && next.depth > step.depth;
    if (callsHelper) {
      waiting[step.depth] = step;
      add(step, {}, `Line ${step.line} calls ${next.function}.`);
      return;
    }
    printed += step.printed;
    add(step, step.changed, describe(step));
    const caller = waiting[step.depth - 1];
    if (step.kind === "return" && caller && (next?.depth ?? 0) < step.depth) {
      waiting[caller.depth] = undefined;
      printed += caller.printed;
      add(caller, caller.changed, `Line ${caller.line} has run.`);
    }
  });
  return moments;
}

function describe(step: Step): string {
  return {
    call: `${step.function} is called.`,
    line: `Line ${step.line} has run.`,
    return: `${step.function} returns ${step.result}`,
    raise: `${step.function} stops with the error.`,
    fold: `… ${step.code}.`,
  }[step.kind];
}

export function stepper(steps: Step[], light: (line: number) => void): HTMLElement {
  const moments = momentsOf(steps);
  if (!moments.length) return element("p", "quiet", "This call has no steps to show.");
  const slider = element("input");
  Object.assign(slider, { type: "range", min: 1, max: moments.length, value: 1 });
  slider.setAttribute("aria-label", "Step");
  const count = element("span", "quiet count");
  const state = element("div", "state");
  state.setAttribute("aria-live", "polite");

  const show = (number: number) => {
    slider.valueAsNumber = number;
    const { step, variables, fresh, printed, words } = moments[slider.valueAsNumber - 1] as Moment;
    count.textContent = `${slider.value} of ${moments.length}`;
    const chips = Object.entries(variables).map(([name, value]) =>
      element("code", fresh.includes(name) ? "chip fresh" : "chip", `${name} = ${value}`),
    );
    fill(
      state,
      element("p", "", words, " ", step.kind === "line" && element("code", "quiet", step.code)),
      facts([
        [`in ${step.function}`, chips.length > 0 && element("div", "chips", ...chips)],
        ["printed", printed && element("pre", "", printed)],
      ]),
    );
    light(step.line);
  };
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const back = button("‹ Back", () => show(slider.valueAsNumber - 1));
  const next = button("Next ›", () => show(slider.valueAsNumber + 1));
  show(1);
  return element("div", "stepper", element("div", "controls", back, next, slider, count), state);
}

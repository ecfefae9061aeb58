/** Where the learner is on the page. It outlasts a reload, which a phone does unasked. */

interface Place {
  /** The label of the chosen entry in the list of problems. */
  chosen?: string;
  view?: string;
}

/** As it was when the page loaded. */
export const lastPlace: Place = history.state ?? {};

export function notePlace(change: Place): void {
  history.replaceState({ ...history.state, ...change }, "");
}

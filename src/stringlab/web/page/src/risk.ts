/** Asks the browser to keep what is stored, and warns where it may not. */
import { notify } from "./notices";

/** Firefox asks the learner, who need not answer. */
const PATIENCE_MS = 1000;
const WARNED = "stringlab-warned";
const ADVICE = "Download a copy.";

const isFramed = window.top !== window;
/** Every browser on an iPhone or iPad is Safari underneath, and says so here. */
const isSafari = navigator.vendor.startsWith("Apple");

/** Whether this browser is known to delete what a page stores. */
export const isAtRisk = isFramed || isSafari;

/** Call it once there is work to lose. */
export async function guardWork(): Promise<void> {
  const granted = navigator.storage?.persist?.().catch(() => false);
  const timeUp = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  const isPersistent = await Promise.race([granted, timeUp]);
  if (isFramed) {
    notify("risk", `Inside another site's page, your work may not outlast this visit. ${ADVICE}`);
  } else if (isSafari) {
    const when = "after seven days without a visit, or when a private tab closes";
    notify("risk", `This browser deletes your work ${when}. ${ADVICE}`);
  } else if (!isPersistent && !localStorage.getItem(WARNED)) {
    // A private window cannot be told from any other, but it has always forgotten the dismissal.
    const words = `Your work is only in this browser, and a private window forgets it. ${ADVICE}`;
    notify("risk", words, undefined, () => localStorage.setItem(WARNED, "1"));
  }
}

/** A course's index: a link to each assignment, with the learner's progress. */
import { Backup } from "./backup";
import { byId, element, fill } from "./dom";
import { onDrop, onlyOne } from "./files";
import { notify } from "./notices";
import { keepForOffline, watchHost } from "./offline";
import { hashOf, isStarted, type WorkRecord } from "./records";
import { addressOf, type Course, type Listing } from "./site";
import { storedRecords, workOf } from "./storage";

const site: Course = JSON.parse(byId("site").textContent ?? "");

/** A score that may no longer hold is never shown as if it did. */
function progress(listing: Listing, work: WorkRecord): HTMLElement {
  const { checked } = work;
  if (!isStarted(work)) return element("span", "quiet", "Not started");
  if (!checked) return element("span", "", "Started, not checked");
  if (checked.edition !== listing.edition) {
    return element("span", "forfeit", "Corrected since your last check");
  }
  if (checked.textHash !== hashOf(work.text)) {
    return element("span", "", "Edited since your last check");
  }
  if (!checked.ok) return element("strong", "", checked.score);
  const tick = element("span", "", "✓ ");
  tick.setAttribute("aria-hidden", "true");
  return element("strong", "passed", tick, checked.score);
}

function showAssignments(): void {
  const rows = site.assignments.map((listing) => {
    const name = element("span", "title", listing.title);
    const link = element("a", "", name, element("span", "progress"));
    link.href = addressOf(listing.page);
    return element("li", "", link);
  });
  fill(byId("assignments"), ...rows);
}

function showProgress(): void {
  const cells = byId("assignments").querySelectorAll(".progress");
  try {
    const stored = storedRecords();
    site.assignments.forEach((listing, index) => {
      cells[index]?.replaceChildren(progress(listing, workOf(listing, site, stored)));
    });
  } catch {
    notify("storage", "This browser's storage is switched off, so it cannot keep your work.");
  }
}

byId("index").hidden = false;
byId("unsupported").remove();
showAssignments();
showProgress();
for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, showProgress);
const backup = new Backup(site, showProgress);
onDrop(async (files) => backup.import(onlyOne(files)));
watchHost(site);
keepForOffline(site);

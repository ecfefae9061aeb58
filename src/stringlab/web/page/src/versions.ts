/** The dialog of earlier versions. */
import { button, byId, element, fill } from "./dom";
import { readable } from "./listing";
import type { Earlier, WorkRecord } from "./records";
import type { Site } from "./site";
import { otherWork, placeOf } from "./storage";
import type { Store } from "./store";

export function showVersions(site: Site, store: Store, restore: (text: string) => void): void {
  const dialog = byId<HTMLDialogElement>("versions");
  const restoring = (label: string, { text }: Earlier) =>
    button(label, () => {
      dialog.close();
      restore(text);
    });
  // When storage is full, this is how a learner makes room.
  const deleting = ({ text }: Earlier) =>
    button("Delete", () => {
      const others = (earlier: Earlier[]) => earlier.filter((each) => each.text !== text);
      store.update((record) => ({ ...record, earlier: others(record.earlier) }));
      dialog.close();
      showVersions(site, store, restore);
    });

  const own = store.record.earlier.filter(({ text }) => text !== store.record.text);
  const ownRows = own.map((each) =>
    row(each, restoring("Restore", each), !store.isSaved && deleting(each)),
  );
  fill(byId("own-versions"), ...ownRows);
  byId("versions-help").textContent = help(own.length, store.isSaved);

  const others = otherWorkIfStored(site).flatMap((record) => versionsIn(record, site));
  fill(byId("other-versions"), ...others.map((each) => row(each, restoring("Copy here", each))));
  byId("other-work").hidden = others.length === 0;
  dialog.showModal();
}

export function otherWorkIfStored(site: Site): WorkRecord[] {
  try {
    return otherWork(site, site);
  } catch {
    return []; // Storage is off.
  }
}

function help(count: number, isSaved: boolean): string {
  if (count === 0) {
    return "None yet. Your code is kept here before you start over, open a file or delete much.";
  }
  if (!isSaved) return "Storage is full or switched off, so these may be lost when you leave.";
  return "Restoring one keeps what you have now in this list.";
}

function versionsIn(record: WorkRecord, site: Site): Earlier[] {
  const isElsewhere = record.place !== placeOf(site) && record.place.startsWith("/");
  const name = isElsewhere ? `${record.title}, at ${record.place}` : record.title;
  const earlier = record.earlier.map((each) => ({ ...each, why: `${name}. ${each.why}` }));
  return [{ text: record.text, at: record.at, why: name }, ...earlier];
}

export function timeInWords(at: number): string {
  return new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

function row(version: Earlier, ...buttons: (HTMLElement | false)[]): HTMLElement {
  return element("li", "", foldedCode(version), element("div", "actions", ...buttons));
}

/** A version's reason and time, which open into its code. */
export function foldedCode({ text, at, why }: Earlier): HTMLElement {
  const count = text.trimEnd().split("\n").length;
  const time = timeInWords(at);
  const when = element("span", "quiet small", `${time}, ${count} ${count > 1 ? "lines" : "line"}`);
  const code = element("pre", "", readable(text));
  code.tabIndex = 0;
  return element("details", "", element("summary", "", why, element("br"), when), code);
}

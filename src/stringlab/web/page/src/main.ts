/** Wires the page together. */
import { byId } from "./dom";
import { Checkpoint } from "./failure";
import { announce, Jobs } from "./jobs";
import { keepForOffline, watchHost } from "./offline";
import { Reading } from "./reading";
import { callHeadline, headline, showCall, showChecked, showWhetherCurrent } from "./results";
import type { Site } from "./site";
import { Work } from "./work";

const site: Site = JSON.parse(byId("site").textContent ?? "");
byId("app").hidden = false;
byId("unsupported").remove();

watchHost(site);
const work = new Work(site);
const { editor } = work;
const jobs = new Jobs(site, () => keepForOffline(site));
const callBox = byId<HTMLInputElement>("call");
const reading = new Reading(site, ({ name, example }) => {
  editor.showFunction(name);
  callBox.placeholder = example;
});
let shown: Checkpoint | null = null;
callBox.placeholder = site.problems[0]?.example ?? "";

async function check(): Promise<void> {
  showView("code");
  const at = new Checkpoint(editor, jobs);
  const { source } = at;
  const checked = await jobs.run("Checking…", (python) => python.run({ kind: "check", source }));
  if (!checked) return;
  work.noteCheck(source, checked);
  shown = at;
  editor.light([]);
  showChecked(checked, at);
  reading.showResults(checked.problems);
  byId("score").textContent = checked.score;
  byId("score").hidden = false;
  announce(`${checked.score}. ${headline(checked)}`);
}

async function tryCall(): Promise<void> {
  callBox.value ||= callBox.placeholder;
  const at = new Checkpoint(editor, jobs);
  const job = { kind: "trace", source: at.source, call: callBox.value } as const;
  const explained = await jobs.run("Running…", (python) => python.run(job));
  if (!explained) return;
  shown = at;
  showCall(explained, at);
  announce(callHeadline(explained));
}

/** A narrow screen shows one of the two at a time. */
function showView(view: string): void {
  document.body.dataset.view = view;
  for (const tab of byId("views").querySelectorAll("button")) {
    tab.setAttribute("aria-pressed", String(tab.dataset.view === view));
  }
}

editor.onEdit(() => shown && showWhetherCurrent(shown));
byId("check").addEventListener("click", check);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  check();
});
byId("try").addEventListener("submit", (event) => {
  event.preventDefault();
  tryCall();
});
for (const tab of byId("views").querySelectorAll("button")) {
  tab.addEventListener("click", () => showView(tab.dataset.view ?? ""));
}

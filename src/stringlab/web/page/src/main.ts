/** Wires the page together. */
import { Checkpoint } from "./checkpoint";
import { byId } from "./dom";
import { Jobs } from "./jobs";
import { keepForOffline, watchHost } from "./offline";
import { lastPlace } from "./place";
import { Prompt } from "./prompt";
import { Reading } from "./reading";
import { Results } from "./results";
import type { Site } from "./site";
import { attendTo, isNarrow, showView, wireViews } from "./views";
import { Work } from "./work";

const site: Site = JSON.parse(byId("site").textContent ?? "");
byId("app").hidden = false;
byId("unsupported").remove();

watchHost(site);
wireViews();
const work = new Work(site);
const { editor } = work;
const jobs = new Jobs(site, () => keepForOffline(site));
const prompt = new Prompt(editor, jobs, () => results.keepFailureInView());
prompt.box.example = site.problems[0]?.example ?? "";
const reading = new Reading(site, ({ name, file, example }) => {
  attendTo("brief");
  editor.showDefinition(name, file);
  prompt.box.example = example;
  // The button that was pressed is no longer on the screen.
  if (isNarrow()) byId("brief").querySelector("summary")?.focus();
});
const results = new Results(site, editor, jobs, reading);
if (lastPlace.view) showView(lastPlace.view);

async function check(): Promise<void> {
  attendTo("results");
  const at = new Checkpoint(editor);
  const checked = await jobs.run("Checking…", { kind: "check", source: at.source });
  if (!checked) return;
  if (site.runtime !== site.python) checked.score += " (provisional)";
  work.noteCheck(at.source, checked);
  results.show(checked, at);
}

work.onReplace(() => {
  jobs.abandon();
  results.clear();
  prompt.clear();
  attendTo("editor");
});
byId("check").addEventListener("click", check);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  check();
});

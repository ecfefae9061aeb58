/** Runs one job at a time, and says what is going on. */
import { byId } from "./dom";
import { dismiss, notify } from "./notices";
import { NotLoaded, Python, Stopped } from "./python";
import type { Site } from "./site";
import type { Answers, Explained, Job } from "./types";

const NOT_LOADED =
  "Python could not be loaded, so checking does not work yet. Your code is safe. " +
  "Check your connection, or try a newer browser.";

/** A job that is over by then shows no progress, which would only flicker. */
const PROGRESS_AFTER_MS = 600;

/** Shown beside the Check button, and read out by a screen reader. */
export function announce(words: string): void {
  byId("status").textContent = words;
}

export class Jobs {
  private readonly python: Python;
  private latest = 0;
  private isLoaded = false;
  /** The kind of job that is running, if one is. */
  running: Job["kind"] | null = null;

  constructor(
    site: Site,
    private readonly onLoaded: () => void,
  ) {
    this.python = new Python(site);
    byId("stop").addEventListener("click", () => this.python.stop());
    this.load();
  }

  /** Null if there is no result, in which case the learner has been told why. */
  async run<Kind extends Job["kind"]>(
    doing: string,
    job: Job & { kind: Kind },
    onTraced: (traced: Explained) => void = () => {},
  ): Promise<Answers[Kind] | null> {
    const own = ++this.latest;
    announce(this.isLoaded ? doing : `Loading Python, then ${doing.toLowerCase()}`);
    this.showStop(true);
    this.running = job.kind;
    const showsFrom = performance.now() + PROGRESS_AFTER_MS;
    try {
      const result = await this.python.run<Kind>(job, ({ traced, share, running }) => {
        if (running && job.kind === "check" && performance.now() > showsFrom) {
          byId("progress").hidden = false;
          const { name, call } = running;
          byId("running").textContent = name
            ? `${name}, case ${(call + 1).toLocaleString("en")}`
            : "";
        }
        if (traced) onTraced(traced);
        if (share !== undefined) Object.assign(byId("progress"), { hidden: false, value: share });
      });
      this.loaded();
      if (own !== this.latest) return null;
      announce("");
      return result;
    } catch (error) {
      if (own === this.latest) this.explain(error);
      return null;
    } finally {
      if (own === this.latest) this.showStop(false);
    }
  }

  /** End the running job, whose result is no longer wanted, and say nothing of it. */
  abandon(): void {
    if (byId("stop").hidden) return;
    this.latest++;
    this.python.stop();
    this.showStop(false);
    announce("");
  }

  private async load(): Promise<void> {
    const before = this.latest;
    announce("Loading Python…");
    try {
      await this.python.ready();
      if (before === this.latest) announce("Ready");
      this.loaded();
    } catch (error) {
      this.explain(error);
    }
  }

  private loaded(): void {
    dismiss("python");
    if (!this.isLoaded) this.onLoaded();
    this.isLoaded = true;
  }

  private explain(error: unknown): void {
    if (error instanceof NotLoaded) {
      announce("Python is not loaded");
      notify("python", NOT_LOADED, ["Try again", () => this.load()]);
    } else {
      announce(error instanceof Stopped ? "Stopped" : (error as Error).message);
    }
  }

  private showStop(isRunning: boolean): void {
    if (!isRunning && document.activeElement === byId("stop")) byId("check").focus();
    byId("stop").hidden = !isRunning;
    if (!isRunning) this.running = null;
    byId("progress").hidden = true;
    byId("progress").removeAttribute("value");
    byId("running").textContent = "";
    byId("results").setAttribute("aria-busy", String(isRunning));
  }
}

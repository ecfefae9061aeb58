/** The prompt and its screen: any Python on the learner's file, or the file as a program. */
import { Checkpoint } from "./checkpoint";
import { button, byId, element, fill, present } from "./dom";
import type { Editor } from "./editor";
import type { Jobs } from "./jobs";
import { PromptBox } from "./prompt-box";
import { stepper } from "./stepper";
import type { Entry, Job, Piece, Prompted } from "./types";
import { typingLine } from "./typing";
import { attendTo } from "./views";

const MOST_ENTRIES_SHOWN = 50;
const COMMAND = /^\s*(python3?|py)\s+\S+\.py(\s|$)/;
const RESTARTED = "Your code has changed, so the prompt starts afresh.";
const PROGRAM_AFRESH = "A program starts afresh, so the prompt's earlier variables are gone.";
const CHECK_STOPPED = "This stopped the check that was running.";
/** The status line says why: it was stopped or refused, or Python could not be loaded. */
const UNANSWERED = "It did not run to its end.";

type PromptJob = Extract<Job, { kind: "prompt" }>;

/** Entries that build on each other. Python runs them all again for each new one. */
interface Session {
  at: Checkpoint;
  /** The one that is loaded. */
  file: string;
  seed: number;
  entries: Entry[];
}

export class Prompt {
  readonly box = new PromptBox((code) => this.enter(code));
  private readonly screen = byId("screen");
  private readonly shown = new Map<HTMLElement, Checkpoint>();
  private session: Session | null = null;
  /** Ends the wait for a line of input, if there is one. */
  private wake: (hasTyped: boolean) => void = () => {};

  constructor(
    private readonly editor: Editor,
    private readonly jobs: Jobs,
    /** Called when the prompt's output grows, which can shrink the results panel above it. */
    private readonly onGrowth: () => void,
  ) {
    editor.onEdit(() => this.refresh());
    keepEndInView(this.screen);
    byId("run-file").addEventListener("click", () => this.enter(`python ${editor.file}`));
    byId("clear").addEventListener("click", () => {
      this.clear();
      this.box.focus();
    });
  }

  clear(): void {
    this.wake(false);
    this.session = null;
    this.shown.clear();
    fill(this.screen);
    this.screen.hidden = byId("clear").hidden = true;
  }

  private async enter(code: string): Promise<void> {
    this.wake(false);
    // Shown at once, or the answer above it would pass for this entry's while it runs.
    const echo = `${COMMAND.test(code) ? "$" : ">>>"} ${code.replace(/^\s*>>> ?/, "")}`;
    const output = element("pre", "", pieceOf("source", echo));
    const block = element("div", "entry", output);
    const session = this.sessionFor(code, block);
    if (this.jobs.running === "check") block.prepend(pieceOf("note", CHECK_STOPPED));
    this.add(block, session.at);
    const entry: Entry = { code, typed: [] };
    const { at, file, seed } = session;
    const entries = [...session.entries, entry];
    const job: PromptJob = {
      kind: "prompt",
      source: at.source,
      file,
      entries,
      seed,
      withSteps: false,
    };

    for (;;) {
      const typedBefore = entry.typed.length;
      const reply = await this.jobs.run("Running…", job);
      if (reply) this.show(reply, output, at);
      else output.append(pieceOf("note", UNANSWERED));
      if (reply?.hasEnded) session.entries.push(entry);
      if (reply && !reply.isWaiting) this.offerSteps(job, block, at);
      if (!reply?.isWaiting) break;
      // A line may have been typed while the program ran.
      if (entry.typed.length === typedBefore && !(await this.ask(entry, block))) {
        output.append(pieceOf("note", "The program was stopped."));
        break;
      }
    }
    const typing = block.querySelector(".typing");
    if (typing?.contains(document.activeElement)) this.box.focus();
    typing?.remove();
    this.refresh();
    this.scrollToEnd();
  }

  private sessionFor(code: string, block: HTMLElement): Session {
    const isCommand = COMMAND.test(code);
    const { session } = this;
    const { file } = this.editor;
    if (session?.at.isCurrent && session.file === file && !isCommand) return session;
    // A program's own variables are not missed when it is run again.
    if (session?.entries.some((entry) => !(isCommand && COMMAND.test(entry.code)))) {
      const other = session.file === file ? RESTARTED : `The prompt starts afresh, with ${file}.`;
      block.prepend(pieceOf("note", isCommand ? PROGRAM_AFRESH : other));
    }
    const seed = Math.floor(Math.random() * 2 ** 30);
    this.session = { at: new Checkpoint(this.editor), file, seed, entries: [] };
    return this.session;
  }

  private add(block: HTMLElement, at: Checkpoint): void {
    attendTo("screen");
    this.screen.hidden = byId("clear").hidden = false;
    for (const old of this.screen.querySelectorAll(".offer, .stepper")) old.remove();
    this.editor.light([]);
    this.screen.append(block);
    this.shown.set(block, at);
    for (const old of [...this.shown.keys()].slice(0, -MOST_ENTRIES_SHOWN)) {
      old.remove();
      this.shown.delete(old);
    }
    this.scrollToEnd();
  }

  private show({ pieces }: Prompted, output: HTMLElement, at: Checkpoint): void {
    const parts = pieces.map(({ kind, text, file, line }) =>
      line === null
        ? pieceOf(kind, text)
        : element("span", kind, at.lineLink({ file, line }), ` ${text}`),
    );
    fill(output, ...parts);
    this.scrollToEnd();
  }

  /** Wait for a line of input. False if the learner quits the program instead. */
  private ask(entry: Entry, block: HTMLElement): Promise<boolean> {
    if (!block.querySelector(".typing")) {
      const onLines = (lines: Entry["typed"]) => {
        entry.typed.push(...lines);
        this.wake(true);
      };
      const { form, field } = typingLine(onLines, () => this.wake(false));
      block.append(form);
      field.focus();
    }
    this.scrollToEnd();
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  /** Only the latest entry has the offer, which keeps the screen like a terminal's. */
  private offerSteps(job: PromptJob, block: HTMLElement, at: Checkpoint): void {
    const stepThrough = async () => {
      const traced = await this.jobs.run("Tracing…", { ...job, withSteps: true });
      if (!traced) return;
      const steps = stepper(traced.steps, at);
      offer.replaceWith(steps);
      present(steps);
    };
    const offer = element(
      "div",
      "offer while-current",
      button("Step through it", stepThrough, "plain"),
    );
    block.append(offer);
  }

  private scrollToEnd(): void {
    this.screen.scrollTop = this.screen.scrollHeight;
    this.screen.scrollIntoView({ block: "nearest" });
    this.onGrowth();
  }

  private refresh(): void {
    for (const at of new Set(this.shown.values())) at.renumberLinks();
    for (const [block, at] of this.shown) block.classList.toggle("outdated", !at.isCurrent);
  }
}

function pieceOf(kind: Piece["kind"], text: string): HTMLElement {
  const isVerdict = kind === "right" || kind === "wrong";
  return element("span", isVerdict ? `${kind} while-current` : kind, text);
}

/** When the screen gives up room to another part, it is the oldest lines that go out of view. */
function keepEndInView(screen: HTMLElement): void {
  let height = 0;
  new ResizeObserver(() => {
    if (screen.clientHeight === 0) return; // It is hidden.
    screen.scrollTop += Math.max(height - screen.clientHeight, 0);
    height = screen.clientHeight;
  }).observe(screen);
}

/** Python in a worker, which is replaced whenever it has to be ended. */
import { addressOf, type Site } from "./site";
import type { Answers, Boot, FromWorker, Job, Loss, News, ToWorker } from "./types";

const TICK_MS = 250;
/** Counted in ticks, so that a laptop's sleep is not taken for a hang. */
const MOST_SILENT_TICKS = 32;
const MOST_LOSSES = 24;

export class Stopped extends Error {}
export class NotLoaded extends Error {}

type Ending = Extract<FromWorker, { type: "done" | "died" }>;

export class Python {
  private worker: Worker | null = null;
  private booted: Promise<Worker> | null = null;
  private abort: (() => void) | null = null;
  private isWorking = false;
  /** Passed from each worker to the next, which then starts sooner and runs optimised code. */
  private compiled?: WebAssembly.Module;

  constructor(private readonly site: Site) {}

  /** Rejects with NotLoaded, after which the next call tries again. */
  ready(): Promise<Worker> {
    this.booted ??= this.boot();
    return this.booted;
  }

  /** Rejects with Stopped if it is stopped, or if another job takes its place. */
  async run<Kind extends Job["kind"]>(
    job: Job & { kind: Kind },
    onNews: (news: News) => void,
  ): Promise<Answers[Kind]> {
    this.stop();
    const stopped = new Promise<never>((_, reject) => {
      this.abort = () => reject(new Stopped());
    });
    const losses = new Map<number, Loss>();
    for (let round = 0; round < MOST_LOSSES; round++) {
      const worker = await Promise.race([stopped, this.ready()]);
      const ending = await this.attempt(
        worker,
        { ...job, losses: [...losses.values()] },
        stopped,
        onNews,
      );
      if (ending.type === "done") {
        if (ending.isSpent) this.replace();
        if (ending.answer) return ending.answer as Answers[Kind];
        throw new Error(ending.error);
      }
      this.replace();
      const { loss } = ending;
      // Before any of the learner's code has run, there is no call to blame.
      if (loss.request === 0) break;
      if (loss.cause === "stack" && losses.get(loss.request)?.cause === "stack")
        loss.cause = "stack again";
      losses.set(loss.request, loss);
    }
    throw new Error("Python keeps stopping on this code, so there is no result.");
  }

  stop(): void {
    this.abort?.();
    if (this.isWorking) this.replace();
  }

  private replace(): void {
    this.discard();
    this.ready().catch(() => {}); // The next job says so, if it fails again.
  }

  private discard(): void {
    this.worker?.terminate();
    this.worker = this.booted = null;
    this.isWorking = false;
  }

  private boot(): Promise<Worker> {
    const { page, python, ...zipped } = this.site.folders;
    const booting = new Promise<Worker>((resolve, reject) => {
      const worker = new Worker(addressOf(`${page}/worker.js`), { type: "module" });
      this.worker = worker;
      worker.onerror = reject;
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type !== "ready") return reject(data);
        this.compiled = data.compiled;
        resolve(worker);
      };
      const boot: Boot = {
        python: addressOf(`${python}/`),
        zips: Object.entries(zipped).map(([role, folder]) => addressOf(`${folder}/${role}.zip`)),
        compiled: this.compiled,
      };
      worker.postMessage(boot);
    });
    return booting.catch(() => {
      this.discard();
      throw new NotLoaded();
    });
  }

  private async attempt(
    worker: Worker,
    job: ToWorker,
    stopped: Promise<never>,
    onNews: (news: News) => void,
  ): Promise<Ending> {
    let timer = 0;
    const ending = new Promise<Ending>((resolve) => {
      let place: Pick<Loss, "request" | "call"> = { request: 0, call: null };
      let silence = 0;
      const lose = (cause: Loss["cause"]) =>
        resolve({ type: "died", loss: { ...place, cause, lines: [] } });
      timer = setInterval(
        () => ++silence > MOST_SILENT_TICKS && place.request && lose("silence"),
        TICK_MS,
      );
      worker.onerror = () => lose("crash");
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        silence = 0;
        if (data.type === "beat") {
          place = { request: data.request, call: data.isExact ? data.call : null };
          onNews({ running: data });
        } else if (data.type === "news") onNews(data);
        else if (data.type === "done" || data.type === "died") resolve(data);
      };
    });
    this.isWorking = true;
    worker.postMessage(job);
    try {
      const result = await Promise.race([stopped, ending]);
      this.isWorking = false;
      return result;
    } finally {
      clearInterval(timer);
    }
  }
}

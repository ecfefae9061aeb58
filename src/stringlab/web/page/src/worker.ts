/** Boots Pyodide with the grader, and hands it each job. */
import type { loadPyodide } from "pyodide";
import type { FromWorker, ToWorker } from "./types";

const MOST_MEMORY = 640 * 2 ** 20;
const PAGE_BYTES = 2 ** 16;
const HOME = "/grader";

const tell = (message: FromWorker) => postMessage(message);
/** Python does not always survive this, and then it is the cause to report. */
let isOutOfMemory = false;
let run: (job: string) => string;

/** A string that doubles for ever must meet a MemoryError long before it can crash the tab. */
function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (this: WebAssembly.Memory, pages: number) {
    isOutOfMemory = this.buffer.byteLength + pages * PAGE_BYTES > MOST_MEMORY;
    if (isOutOfMemory) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

async function download(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.arrayBuffer();
}

/** Pyodide only warns if its WebAssembly fails to arrive, and then waits for ever. */
function instantiateOrReport(): void {
  WebAssembly.instantiateStreaming = async (source, imports) => {
    try {
      const response = await source;
      // Some hosts send it without its type, which only the slower way forgives.
      const typed = new Response(response.body, {
        headers: { "Content-Type": "application/wasm" },
      });
      const module = await WebAssembly.compileStreaming(typed);
      return { module, instance: await WebAssembly.instantiate(module, imports) };
    } catch (error) {
      tell({ type: "broken" });
      throw error;
    }
  };
}

async function boot(python: string, graderUrl: string): Promise<void> {
  limitMemory();
  instantiateOrReport();
  const [grader, loader, module] = await Promise.all([
    download(graderUrl),
    import(`${python}pyodide.js`),
    import(`${python}pyodide.asm.js`),
  ]);
  const pyodide = await (loader.loadPyodide as typeof loadPyodide)({
    indexURL: python,
    createPyodideModule: module.default,
    env: { PYTHONHASHSEED: "0" },
    stdin: () => null,
    stdout: () => {},
    stderr: () => {},
  });
  pyodide.unpackArchive(grader, "zip", { extractDir: HOME });
  pyodide.runPython(`import sys; sys.path[:] = ["${HOME}", *filter(None, sys.path)]`);
  const beat = (request: number, call: number, isExact: boolean) =>
    tell({ type: "beat", request, call, isExact });
  run = pyodide.pyimport("stringlab.web.in_browser").Session(HOME, beat).run;
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if ("python" in data) {
      await boot(data.python, data.grader);
      tell({ type: "ready" });
    } else {
      isOutOfMemory = false;
      tell({ type: "done", ...JSON.parse(run(JSON.stringify(data))) });
    }
  } catch (error) {
    console.error(error);
    const cause = isOutOfMemory ? "memory" : "crash";
    tell("python" in data ? { type: "broken" } : { type: "died", cause });
  }
};

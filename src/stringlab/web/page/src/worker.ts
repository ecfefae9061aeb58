/** Boots Pyodide with the grader, and hands it each job. */
import type { loadPyodide } from "pyodide-3.14";
import type { Boot, FromWorker, Loss, ToWorker } from "./types";

const MOST_MEMORY = 640 * 2 ** 20;
const PAGE_BYTES = 2 ** 16;
const HOME = "/grader";
const LEARNERS_FRAME = /File "homework\.py", line (\d+)/;

/** What still works of Pyodide's WebAssembly module when Python itself does not. */
interface Runtime {
  HEAP32: Int32Array;
  _dump_traceback(): void;
}

const tell = (message: FromWorker) => postMessage(message);
let run: (job: string) => string;
let runtime: Runtime;
let compiled: WebAssembly.Module | undefined;
let placeAddress = 0;
let dumpedLines: number[] | null = null;

/** Tell the page which call has ended Python, and at which lines. The page then ends this worker. */
function die(cause: Loss["cause"]): void {
  const [request = 0, call = 0] = runtime.HEAP32.subarray(placeAddress / 4);
  dumpedLines = [];
  try {
    runtime._dump_traceback();
  } finally {
    const lines = [...new Set(dumpedLines)];
    tell({ type: "died", loss: { request, call, cause, lines } });
  }
}

function noteDumpedLine(text: string): void {
  const frame = text.match(LEARNERS_FRAME);
  if (frame) dumpedLines?.push(Number(frame[1]));
}

/**
 * A string that grows for ever must be stopped long before it can crash the tab. Python is not to
 * be trusted after that: when `s += t` finds no memory, it goes on with a string that is not there.
 */
function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (this: WebAssembly.Memory, pages: number) {
    try {
      if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_MEMORY) throw new RangeError("memory");
      return grow.call(this, pages);
    } catch (error) {
      die("memory");
      throw error;
    }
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
      compiled ??= await WebAssembly.compileStreaming(typed);
      return { module: compiled, instance: await WebAssembly.instantiate(compiled, imports) };
    } catch (error) {
      tell({ type: "broken" });
      throw error;
    }
  };
}

async function boot({ python, zips }: Boot): Promise<void> {
  limitMemory();
  instantiateOrReport();
  const [archives, loader, module] = await Promise.all([
    Promise.all(zips.map(download)),
    import(`${python}pyodide.js`),
    import(`${python}pyodide.asm.js`),
  ]);
  const pyodide = await (loader.loadPyodide as typeof loadPyodide)({
    indexURL: python,
    createPyodideModule: module.default, // Before Python 3.14, that script sets a global.
    env: { PYTHONHASHSEED: "0" },
    stdin: () => null,
    stdout: noteDumpedLine,
    stderr: () => {},
  });
  runtime = (pyodide as unknown as { _module: Runtime })._module;
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir: HOME });
  pyodide.runPython(`import sys; sys.path[:] = ["${HOME}", *filter(None, sys.path)]`);
  const beat = (request: number, call: number, isExact: boolean, name: string) =>
    tell({ type: "beat", request, call, isExact, name });
  const news = (json: string) => tell({ type: "news", ...JSON.parse(json) });
  const session = pyodide.pyimport("stringlab.web.in_browser").PageSession(HOME, beat, news);
  run = session.run;
  placeAddress = session.place_address;
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if ("python" in data) {
      compiled = data.compiled;
      await boot(data);
      tell({ type: "ready", compiled });
    } else {
      tell({ type: "done", ...JSON.parse(run(JSON.stringify(data))) });
    }
  } catch (error) {
    console.error(error);
    if ("python" in data) tell({ type: "broken" });
    // Each browser has its own words for a stack that overflows.
    else die(/call stack size|too much recursion/.test(String(error)) ? "stack" : "crash");
  }
};

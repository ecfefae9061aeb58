// Runs one order of trial.py in the Pyodide whose folder is named, much as worker.ts would.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const HOME = "/grader";
const folder = process.argv[2];
const { zips, library, imports, job } = await json(process.stdin);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const ignore = () => {};
const pyodide = await loadPyodide({
  indexURL: folder + sep,
  stdLibURL: library,
  env: { PYTHONHASHSEED: "0" },
  stdin: () => null,
  stdout: ignore,
  stderr: ignore,
});
for (const zip of zips) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(zip)), "zip", { extractDir: HOME });
}
pyodide.runPython(`import sys; sys.path[:] = ["${HOME}", *filter(None, sys.path)]`);
// Under Node, unlike in a browser, os.system would really start a process.
pyodide.runPython("import os; os.system = lambda command: -1");
console.log("started");

function canImport(name) {
  try {
    pyodide.pyimport(name);
    return true;
  } catch {
    return false;
  }
}

if (imports) {
  console.log(imports.every(canImport));
} else {
  const session = pyodide.pyimport("stringlab.web.in_browser").PageSession(HOME, ignore, ignore);
  console.log(session.run(JSON.stringify(job)));
}

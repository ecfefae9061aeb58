// Builds parts/ from src/ and python/. It is run by `stringlab web`, in a copy of this folder,
// and is given the version of Python.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { build } from "esbuild";

const runtime = `pyodide-${process.argv[2]}`;
const pyodideFolder = dirname(createRequire(import.meta.url).resolve(runtime));
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** Gives the folder of each package that went into the scripts. */
async function bundle() {
  const shared = { bundle: true, minify: true, metafile: true, target: "es2022" };
  const results = await Promise.all([
    build({ ...shared, entryPoints: ["src/main.ts", "src/course.ts"], outdir: "parts/page" }),
    build({ ...shared, entryPoints: ["src/base.ts", "src/style.css"], outdir: "parts/inline" }),
    build({ ...shared, entryPoints: ["src/worker.ts"], outdir: "parts/page", format: "esm" }),
    build({ ...shared, entryPoints: ["src/service-worker.ts"], outdir: "parts" }),
  ]);
  const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
  const folders = inputs.map((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set(folders.filter(Boolean))].sort();
}

async function preparePython() {
  mkdirSync("parts/python");
  // As .js, because some hosts do not know what a .mjs file is.
  for (const name of ["pyodide", "pyodide.asm"]) {
    const forms = [".mjs", ".js"].map((ending) => join(pyodideFolder, name + ending));
    copyFileSync(forms.find(existsSync), `parts/python/${name}.js`);
  }
  copyFileSync(join(pyodideFolder, "pyodide.asm.wasm"), "parts/python/pyodide.asm.wasm");
  const { info } = readJson(pyodideFolder, "pyodide-lock.json");
  writeFileSync("parts/python/pyodide-lock.json", JSON.stringify({ info, packages: {} }));
  const { loadPyodide } = await import(runtime);
  const pyodide = await loadPyodide({ indexURL: pyodideFolder + sep });
  pyodide.FS.mkdir("/build");
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: resolve(".") }, "/build");
  pyodide.runPython(readFileSync("build/precompile.py", "utf8"));
}

function writeLicences(folders) {
  const sections = folders.map((folder) => {
    const { name, version } = readJson(folder, "package.json");
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  const { version } = readJson(pyodideFolder, "package.json");
  const own = readFileSync("build/runtime-licences.txt", "utf8").replace("VERSION", version);
  writeFileSync("parts/licences.txt", [own, ...sections].join(`\n${"=".repeat(78)}\n`));
}

const folders = await bundle();
await preparePython();
writeLicences(folders);

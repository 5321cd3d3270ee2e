// Runs precompile.py in Pyodide, because only that Python can write bytecode for itself.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", folder);
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));

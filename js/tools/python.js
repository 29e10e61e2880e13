/** Runs a Python file in Pyodide, in the runtime's folder: `node python.js FOLDER FILE ARGUMENT`. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

// Node would print the whole of Pyodide's script with an error.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [folder, file, argument] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/site", folder);
pyodide.FS.chdir("/site");
pyodide.runPython(`import sys; sys.argv[1:] = [${JSON.stringify(argument)}]`);
pyodide.runPython(readFileSync(file, "utf8"));

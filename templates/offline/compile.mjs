// Run by Node.js at export, in a folder that compiling.py lays out: has Pyodide compile the marker in advance.
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { loadPyodide } from "./pyodide.mjs";
import { EXPORTED, compiledFiles, startPython } from "./python.mjs";

const { pyodide } = await startPython(loadPyodide, { stdLibURL: "empty.zip" }, [gunzipSync(readFileSync("python.bin"))]);
pyodide.runPython("import compileall, tomllib, importlib.resources.readers; compileall.compile_dir('/app', quiet=2)");
writeFileSync("compiled", Buffer.from(await compiledFiles(pyodide, EXPORTED).arrayBuffer()));

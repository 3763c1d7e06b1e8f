// The marker's own thread, so that a student can type while it loads. start.js sends it requests.
import { loadPyodide } from "./runtime/pyodide.js";
import createPyodideModule from "./runtime/pyodide.asm.js";
import { compiledFiles, startPython } from "./python.js";

async function download(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name}: error ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

// Compiling is most of Python's start, so what it compiles is kept for the next page. A browser may refuse that.
const KEPT = new URL("compiled", location.href), shelf = async () => caches.open("grader");
const kept = shelf().then((cache) => cache.match(KEPT)).then((response) => response?.arrayBuffer()).catch(() => null);

async function keep(pyodide) {
  const compiled = compiledFiles(pyodide);
  if (compiled) await (await shelf()).put(KEPT, new Response(compiled));
}

const started = startPython(loadPyodide, createPyodideModule, download("runtime/pyodide.bin"), [download("runtime/python.bin"), kept]);
started.catch((error) => postMessage({ error: String(error), isFatal: true }));

onmessage = async ({ data: { id, task, request } }) => {
  const { pyodide, marker } = await started;
  try {
    postMessage({ id, reply: request ? JSON.parse(marker.answer(task, JSON.stringify(request))) : marker.warm_up(task) });
  } catch (error) {
    postMessage({ id, error: String(error), isFatal: Boolean(error.pyodide_fatal_error) });
  }
  if (!request) keep(pyodide).catch(() => {});
};

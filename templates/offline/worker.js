// The marker's own thread, so that a student can type while it loads. start.js sends it requests.
import { loadPyodide } from "./runtime/pyodide.js";
import createPyodideModule from "./runtime/pyodide.asm.js";
import { KEPT, compiledFiles, startPython } from "./python.js";

const EMPTY_ZIP = "data:application/zip;base64,UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA==";

async function download(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name}: error ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

// Compiling is most of Python's start, so what it compiles is kept for the next page. A browser may refuse that.
const PLACE = new URL("compiled", location.href), shelf = async () => caches.open("grader");
const kept = shelf().then((cache) => cache.match(PLACE)).then((response) => response?.arrayBuffer()).catch(() => null);

async function keep(pyodide) {
  const compiled = compiledFiles(pyodide, KEPT);
  if (compiled) await (await shelf()).put(PLACE, new Response(compiled));
}

async function start() {
  const wasm = download("runtime/pyodide.bin");
  // Pyodide fetches this one file by its name, and would refuse it under any other type.
  const usualFetch = fetch, typed = async () => new Response(await wasm, { headers: { "Content-Type": "application/wasm" } });
  globalThis.fetch = (address, ...more) => String(address).endsWith("pyodide.asm.wasm") ? typed() : usualFetch(address, ...more);
  const archives = [kept, download("runtime/python.bin"), download("runtime/compiled.bin"), wasm.then(() => null)];
  return startPython(loadPyodide, { createPyodideModule, indexURL: "runtime/", stdLibURL: EMPTY_ZIP }, archives);
}

const started = start().catch((error) => postMessage({ error: String(error), isFatal: true }));

onmessage = async ({ data: { id, task, request } }) => {
  const { pyodide, marker } = await started ?? {};
  if (!marker) return;
  try {
    postMessage({ id, reply: request ? JSON.parse(marker.answer(task, JSON.stringify(request))) : marker.warm_up(task) });
  } catch (error) {
    postMessage({ id, error: String(error), isFatal: Boolean(error.pyodide_fatal_error) });
  }
  if (!request) keep(pyodide).catch(() => {});
};

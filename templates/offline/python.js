// Starts Python from bytes, whatever types a host gives to files. The archives are as bundle.py packs them.

const EMPTY_ZIP = "data:application/zip;base64,UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA==";
const TAG = ".cpython-314.pyc";
const given = new Set();  // the paths that came from an archive

// A compiled file holds the time of its source. Here that is a digest, so one from an older export is never used.
function unpack(FS, archive) {
  const bytes = new Uint8Array(archive);
  let at = bytes.indexOf(10) + 1;
  for (const [path, [size, time]] of Object.entries(JSON.parse(new TextDecoder().decode(bytes.subarray(0, at))))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at, at += size), { canOwn: true });
    FS.utime(path, time * 1000, time * 1000);
    given.add(path);
  }
}

// An archive of all that Python has compiled, or null if none of it is new.
export function compiledFiles({ FS }) {
  const paths = [...new Set([...given].map((path) => path.replace(/([^/]+)\.py$/, `__pycache__/$1${TAG}`)))]
    .filter((path) => path.endsWith(TAG) && FS.analyzePath(path).exists);
  if (paths.every((path) => FS.stat(path).mtime.getTime() === 0)) return null;
  const contents = paths.map((path) => FS.readFile(path));
  return new Blob([`${JSON.stringify(Object.fromEntries(paths.map((path, at) => [path, [contents[at].length, 0]])))}\n`, ...contents]);
}

// `wasm` and each of `archives` may be promises. An archive that comes to nothing is passed over.
export async function startPython(loadPyodide, createPyodideModule, wasm, archives) {
  const compiling = Promise.resolve(wasm).then((bytes) => new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
  // Pyodide fetches this one file by name, and would refuse it under any other type.
  const usualFetch = fetch;
  globalThis.fetch = (address, ...more) => String(address).endsWith("pyodide.asm.wasm") ? compiling : usualFetch(address, ...more);
  const [, ...loaded] = await Promise.all([compiling, ...archives]);
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: "runtime/",
    stdLibURL: EMPTY_ZIP,
    lockFileContents: { info: { python: "3.14", abi_version: "2026_0" }, packages: {} },
    env: { PYTHONPATH: "/lib/python3.14:/app", PYTHONDONTWRITEBYTECODE: "" },
    fsInit: (FS) => loaded.filter(Boolean).forEach((archive) => unpack(FS, archive)),
  });
  pyodide.runPython("import gc, sys; gc.disable(); sys.dont_write_bytecode = False");
  const marker = pyodide.pyimport("grader.offline.marker");
  pyodide.runPython("gc.freeze(); gc.enable()");
  return { pyodide, marker };
}

// Starts Python on the files of some archives, which are as bundle.py packs them.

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

// The times of compiled files that came with the export, and from the browser's cache. Any later one is new.
export const EXPORTED = 0, KEPT = 1;

// An archive, dated `time`, of the compiled files that did not come with the export; or null if none is new.
export function compiledFiles({ FS }, time) {
  const timeOf = (path) => FS.stat(path).mtime.getTime() / 1000;
  const paths = [...new Set([...given].map((path) => path.replace(/([^/]+)\.py$/, `__pycache__/$1${TAG}`)))]
    .filter((path) => path.endsWith(TAG) && FS.analyzePath(path).exists && timeOf(path) > EXPORTED);
  if (paths.every((path) => timeOf(path) === KEPT)) return null;
  const contents = paths.map((path) => FS.readFile(path));
  return new Blob([`${JSON.stringify(Object.fromEntries(paths.map((path, at) => [path, [contents[at].length, time]])))}\n`, ...contents]);
}

// Each archive may be a promise, and is passed over if it comes to nothing. A later one's files replace an earlier's.
export async function startPython(loadPyodide, options, archives) {
  const loaded = (await Promise.all(archives)).filter(Boolean);
  const pyodide = await loadPyodide({
    ...options,
    lockFileContents: { info: { python: "3.14", abi_version: "2026_0" }, packages: {} },
    env: { PYTHONPATH: "/lib/python3.14:/app" },
    fsInit(FS) {
      for (const archive of loaded) unpack(FS, archive);
      FS.writeFile("/app/sitecustomize.py", "import gc, sys; gc.disable(); sys.dont_write_bytecode = False");
    },
  });
  const marker = pyodide.pyimport("grader.offline.marker");
  pyodide.runPython("import gc; gc.freeze(); gc.enable()");
  return { pyodide, marker };
}

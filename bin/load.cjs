// Runs a bundle from the bytecode that the build saved, which takes a third off a small check.
// V8 ignores bytecode from another version of itself, and compiles as usual.
const { existsSync, readFileSync } = require("node:fs");
const { createRequire, wrapper } = require("node:module");
const { dirname, join } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

/** By the file of its bytecode, each script that has been loaded. */
const scripts = new Map();
const libraries = new Map();

function load(filename) {
  const bytes = Buffer.concat([Buffer.from(wrapper[0]), readFileSync(filename), Buffer.from(wrapper[1])]);
  // The build leaves only ASCII, and long Latin-1 text stays out of the heap.
  const source = bytes.toString("latin1");
  const bytecode = `${filename}.bytecode`;
  const script = new Script(source, { filename, cachedData: readFileSync(bytecode) });
  scripts.set(bytecode, script);

  const plainRequire = createRequire(filename);
  const requireSaved = (name) => {
    const file = name.startsWith("./lib/") && join(dirname(filename), name);
    if (!file || !existsSync(`${file}.bytecode`)) return plainRequire(name);
    if (!libraries.has(file)) libraries.set(file, load(file));
    return libraries.get(file);
  };
  const bundle = { exports: {} };
  script.runInThisContext()(
    bundle.exports,
    Object.assign(requireSaved, plainRequire),
    bundle,
    filename,
    dirname(filename),
  );
  return bundle.exports;
}

/**
 * Most runs end before V8's optimiser catches up. With fewer and smaller jobs it takes a quarter off them. The flags are
 * set once, before any code is hot: V8 aborts the process if an inlining limit changes under a running job.
 */
function start(filename) {
  // V8 refuses bytecode that was made under other flags, so those of Node's modules that every run needs come first.
  for (const name of ["crypto", "os", "perf_hooks", "timers/promises", "tty", "util", "zlib"]) require(`node:${name}`);
  setFlagsFromString("--max-inlined-bytecode-size=60");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=250");
  // Nobody sees a pause, and marking in steps costs more in all.
  setFlagsFromString("--no-incremental-marking");
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=350000");
  load(filename);
}

module.exports = { start, scripts };

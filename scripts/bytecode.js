// Saves V8's bytecode for the code that common runs reach. Loading all of it would cost more than it spares.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "./bundle.js";
import { rehearsals } from "./rehearsals.js";

/** Runs the bundle with the bytecode so far, and saves it again with what this run compiled. */
const REHEARSE = `
  const { writeFileSync } = require("node:fs");
  const [loader, bundle] = process.argv.splice(1, 2);
  const { start, scripts } = require(loader);
  start(bundle);
  process.on("exit", () => scripts.forEach((script, file) => writeFileSync(file, script.createCachedData())));
`;

/** Those that most runs load. */
const LIBRARIES = ["lib/cacache", "lib/yaml"];

/** esbuild escapes other characters everywhere but in regular expressions and comments. */
const asAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function saveBytecode(outdir) {
  const dir = mkdtempSync(join(tmpdir(), "respec-build-"));
  const jobs = rehearsals(dir);
  for (const name of [...Object.keys(jobs), ...LIBRARIES]) {
    const file = join(outdir, `${name}.cjs`);
    writeFileSync(file, asAscii(readFileSync(file, "utf8")));
    writeFileSync(`${file}.bytecode`, "");
  }
  for (const [name, list] of Object.entries(jobs)) {
    const start = ["--eval", REHEARSE, join(root, "bin/load.cjs"), join(outdir, `${name}.cjs`)];
    for (const args of list) {
      const command = [...start, ...args, "--cache-dir", join(dir, `${name}-cache`), "--jobs", "1"];
      const { status, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
      if (status > 1 || status === null) throw new Error(`respec ${args[0]} failed: ${stderr}`);
    }
  }
  rmSync(dir, { recursive: true });
}

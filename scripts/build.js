// Builds the command line, its worker and the App into dist/, or into the folder that --outdir names.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { bundle, root } from "./bundle.js";
import { saveBytecode } from "./bytecode.js";

/** Large libraries that most runs never need. Each gets a file of its own, which is read on first use. */
const APART = ["re2js", "yaml", "cacache", "simple-git", "picomatch", "diff", "csv-parse/sync"];

const frontEnd = (folder, ...others) => ({
  [`./${folder}/vendor.ts`]: {
    names: [folder, ...others],
    by: /registry\.ts$/,
    from: join(root, "src/vendors", folder, "vendor.ts"),
  },
});

/** Modules that are imported up front for exports which few runs use. */
const ON_FIRST_USE = {
  re2js: { names: ["RE2JS"], by: /./, from: "./lib/re2js.cjs" },
  "node:util": { names: ["isDeepStrictEqual"], by: /(sequenced-list|spec-diff|trace)\.ts$/ },
  "node:child_process": { names: ["spawn"], by: /node_modules.commander/ },
  ...frontEnd("eos"),
  ...frontEnd("nxos"),
  ...frontEnd("iosxr"),
  ...frontEnd("frr", "cumulus"),
  ...frontEnd("junos"),
};

const keepApart = {
  name: "keep-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/lib\/.*\.cjs$/ }, ({ path }) => ({ path, external: true }));
    bundler.onResolve(
      { filter: new RegExp(`^(${Object.keys(ON_FIRST_USE).join("|")})$`) },
      ({ path, namespace, importer }) =>
        namespace !== "lazy" && ON_FIRST_USE[path].by.test(importer) ? { path, namespace: "lazy" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
      const { names, from = path } = ON_FIRST_USE[path];
      const getters = names.map((name) => `get ${name}() { return require(${JSON.stringify(from)}).${name}; }`);
      return { contents: `module.exports = { ${getters} };`, resolveDir: root };
    });
    bundler.onResolve({ filter: new RegExp(`^(${APART.join("|")})$`) }, ({ path }) => ({
      path: `./lib/${path}.cjs`,
      external: true,
    }));
  },
};

const { values: flags } = parseArgs({ options: { outdir: { type: "string" } } });
const outdir = resolve(flags.outdir ?? join(root, "dist"));
if (!flags.outdir) rmSync(outdir, { recursive: true, force: true });
await bundle({ entryPoints: Object.fromEntries(APART.map((name) => [`lib/${name}`, name])), outdir });
await bundle({
  entryPoints: {
    respec: "src/cli/main.ts",
    mine: "src/cli/mine-main.ts",
    worker: "src/pipeline/worker.ts",
    library: "src/library/index.ts",
  },
  outdir,
  // Piscina starts its threads from a file of its own.
  external: ["piscina"],
  // Short names take a third off the text that every run reads.
  minifyIdentifiers: !process.env.RESPEC_DEBUG,
  plugins: [keepApart],
});
await bundle({
  entryPoints: {
    app: "src/app/main.ts",
    "analysis-process": "src/app/analysis-process.ts",
    "analysis-thread": "src/app/analysis-thread.ts",
  },
  outdir,
  external: ["piscina", "probot", "@probot/get-private-key", "pino", "bullmq", "ioredis", "proper-lockfile"],
  plugins: [keepApart],
});
saveBytecode(outdir);

import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { serialize } from "node:v8";
import { expect, test } from "vitest";
import { commercialMesh } from "../../bench/policy-networks.js";
import { DEFAULT_MAX_SCENARIOS } from "../../src/mining/miner.ts";
import { devicesOf, folderOf, mine, specOf } from "../support/networks.ts";

const CONFIGS = commercialMesh(12, 1);

test("the command solves, says what decided how much, and exits", () => {
  const args = ["mine", folderOf(CONFIGS), "--engine", "smt", "--stats", "--format", "csv", "--no-cache"];
  const { status, stdout, stderr } = spawnSync(process.execPath, ["bin/respec.cjs", ...args], {
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(status).toBe(0);
  expect(stdout.trim().split("\n").slice(1).sort()).toEqual(mine(CONFIGS));
  expect(stderr).toMatch(/search +0 policies, 0 scenarios.*\n +smt +[1-9]\d* policies, \d+ queries/);
});

test("the Action's bundle solves on a thread, with no node_modules", () => {
  const dist = join(folderOf(), "action-dist");
  execFileSync(process.execPath, ["scripts/build-action.js", dist]);
  const options = { k: 2, engine: "smt", maxScenarios: DEFAULT_MAX_SCENARIOS, effort: {} };
  const [{ trafficClass }] = specOf(CONFIGS).destinations()[0].traffic;
  const input = serialize({ workerData: serialize({ devices: devicesOf(CONFIGS), fixed: {}, options }), trafficClass });
  const script = `
    const { workerData, trafficClass } = require("node:v8").deserialize(require("node:fs").readFileSync(0));
    const pool = new (require("./piscina.cjs").Piscina)({ filename: require.resolve("./worker.cjs"), workerData, maxThreads: 1 });
    pool.run([trafficClass]).then(({ effort }) => { console.log(JSON.stringify(effort)); return pool.destroy(); });`;
  const output = execFileSync(process.execPath, ["-e", script], { cwd: dist, input, env: {}, timeout: 60_000 });
  const { decided, obstacles } = JSON.parse(`${output}`);
  expect(obstacles).toEqual({});
  expect(decided.smt).toBeGreaterThan(0);
});

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { filesOf } from "../support/github/index.ts";
import { startCacheService } from "./cache-service.ts";
import { BASE, edited, gateOf, HEAD, NODE, summaryOf, useRunner } from "./runner.ts";

const { dir, run, github, repository } = useRunner();

const PASSIVE = edited("dist2", " network 10", " passive-interface GigabitEthernet0/2\n network 10");
const UNFILTERED = edited("acc1", " ip access-group FROM_GUESTS in\n", "");
const UNKNOWN = edited("dist2", " network 10", " frobnicate all\n network 10");
const places = (pull) => pull.reviewComments.map(({ path, side, line }) => `${path} ${side} ${line}`);

test("open, push and fix, from a depth-1 checkout that is left alone", async () => {
  const repo = repository();
  const pull = repo.openPull(HEAD);
  const workspace = join(dir, "checkout");
  repo.checkout(workspace, pull.mergeRef);
  const before = filesOf(workspace);
  const opened = await run(pull.event(), { env: { GITHUB_WORKSPACE: workspace } });

  expect(opened).toMatchObject({ code: 1, outputs: { verdict: "fail", conclusion: "failure", blocking: "2" } });
  expect(filesOf(workspace)).toEqual(before);
  expect(opened.log).not.toContain(opened.token);
  expect(opened.outputs["comment-url"]).toBe(pull.botComments[0].html_url);
  expect(summaryOf(pull)).toContain(opened.summary.trim());
  await expect(opened.summary.replace(pull.head.slice(0, 7), "1234567")).toMatchFileSnapshot("summary.snap.md");
  expect(places(pull)).toEqual(["configs/acc1.cfg RIGHT 25", "configs/dist2.cfg RIGHT 25"]);

  // The same findings on other lines are not told again.
  await run(pull.push({ "configs/acc1.cfg": `!\n${HEAD["configs/acc1.cfg"]}` }));
  expect([pull.botComments.length, pull.reviews.length, pull.reviewComments.length]).toEqual([1, 1, 2]);
  expect(summaryOf(pull)).toContain("configs/acc1.cfg:26");

  pull.reply(pull.reviewComments[0], "Oops.");
  const fixed = await run(pull.push(BASE));
  expect(fixed.code).toBe(0);
  expect(pull.botComments).toHaveLength(1);
  expect(summaryOf(pull)).toContain("✅ respec: no guarantee changed");
  expect(pull.reviewComments.map(({ body }) => body)).toEqual([expect.stringContaining("No longer reported"), "Oops."]);
});

test("a line comment that GitHub calls outdated is made anew, unless someone answered it", async () => {
  const pull = repository().openPull(HEAD);
  await run(pull.event());
  const [answered, alone] = pull.reviewComments;
  pull.reply(answered, "Why?");
  for (const comment of [answered, alone]) comment.line = null;
  await run(pull.event());
  expect(pull.reviewComments).toMatchObject([
    { id: answered.id, body: expect.not.stringContaining("No longer reported") },
    { body: "Why?" },
    { body: alone.body, line: alone.original_line },
  ]);
});

test("a session that cannot come up gets a comment on its line, and does not block", async () => {
  const neighbor = "router bgp 65000\n neighbor 10.0.6.2 remote-as 65001\n";
  const pull = repository().openPull(edited("core1", "router ospf 1", `${neighbor}router ospf 1`));
  const { code, summary } = await run(pull.event());
  expect(code).toBe(0);
  expect(summary).toContain("1 new problem");
  expect(pull.reviewComments.map(({ body }) => body)).toEqual([
    expect.stringContaining("dist2 runs no BGP"),
    expect.stringMatching(/```suggestion\n```$/),
  ]);
  expect(pull.reviewComments[1]).toMatchObject({ start_line: 21, line: 22 });
});

test("a cosmetic change is green and gets no comment", async () => {
  const pull = repository().openPull(edited("core1", "Web servers", "Rack 4"));
  const { code, summary } = await run(pull.event());
  expect([code, pull.comments, pull.reviews]).toEqual([0, [], []]);
  expect(summary).toContain("no guarantee changed");
});

test("the merge is judged, not the head, however far the base has moved", async () => {
  // Either uplink of acc2 may go, but not both. With k=0, each change alone passes.
  const repo = repository({ ...BASE, ".respec.yml": "version: 1\nk: 0\n" });
  const pull = repo.openPull(PASSIVE);
  for (let i = 0; i < 10; i++) repo.push({ "README.md": `${i}` });
  expect((await run(pull.event())).code).toBe(0);
  repo.push(edited("dist1", " network 10", " passive-interface GigabitEthernet0/2\n network 10"));
  expect((await run(pull.event("reopened"))).code).toBe(1);
  expect(summaryOf(pull)).toContain("can no longer reach");
});

test("a deleted line is marked as the diff numbers it, after the base has moved it", async () => {
  const repo = repository();
  const pull = repo.openPull(UNFILTERED);
  repo.push({ "configs/acc1.cfg": `${"!\n".repeat(9)}${BASE["configs/acc1.cfg"]}` });
  await run(pull.event());
  expect(places(pull)).toEqual(["configs/acc1.cfg LEFT 16", "configs/acc1.cfg RIGHT 15"]);
  expect(pull.reviewComments[1].body).toMatch(/```suggestion\n.*\n ip access-group FROM_GUESTS in\n```$/);
});

test("a new base is checked, and a new title does not turn the check green", async () => {
  const repo = repository();
  repo.push(PASSIVE, "next");
  const pull = repo.openPull(PASSIVE);
  await run(pull.event("edited", { changes: { title: { from: "Old" } } }));
  expect(gateOf(pull)).toBe("failure");
  await run(pull.retarget("next"));
  expect(gateOf(pull)).toBe("success");
});

test("a run for a commit that was replaced writes nothing and is not green", async () => {
  const pull = repository().openPull(PASSIVE);
  const opened = pull.event();
  pull.push(BASE);
  expect((await run(opened)).code).toBe(1);
  expect(pull.comments).toEqual([]);
});

test("a pull request cannot loosen its own check, and broken settings are red", async () => {
  const pull = repository().openPull({ ...PASSIVE, ".respec.yml": "version: 1\nk: 0\nblock: never\n" });
  expect((await run(pull.event())).code).toBe(1);
  expect(summaryOf(pull)).toContain("The settings changed");

  const broken = await run(pull.push({ ...BASE, ".respec.yml": "version: 1\nblok: never\n" }));
  expect(broken).toMatchObject({ code: 1, outputs: { verdict: "error" } });
  expect(summaryOf(pull)).toContain(".respec.yml:2: Unknown key `blok`. Did you mean `block`?");
  expect(broken.log).toMatch(/^::error .*file=.respec.yml,line=2::/m);
});

test("a line that was not understood is red, and so is a failed fetch", async () => {
  const pull = repository().openPull(UNKNOWN);
  expect(await run(pull.event())).toMatchObject({ code: 1, outputs: { verdict: "incomplete" } });
  github().fail("GET", new RegExp(`${pull.repo.fullName}.git/info/refs`), { status: 500, times: 3 });
  expect(await run(pull.event())).toMatchObject({ code: 1, outputs: { verdict: "error" } });
  expect(summaryOf(pull)).toContain("could not be fetched");
});

test("advisory mode never blocks", async () => {
  const pull = repository({ ...BASE, ".respec.yml": "version: 1\nblock: never\n" }).openPull({
    ...UNFILTERED,
    ...UNKNOWN,
  });
  const advised = await run(pull.event());
  expect(advised).toMatchObject({ code: 0, outputs: { verdict: "fail", conclusion: "neutral" } });
  expect(advised.log).not.toContain("::error");
  const refused = await run(pull.event(), { inputs: { advisory: "true", token: "wrong" } });
  expect(refused).toMatchObject({ code: 0, outputs: { verdict: "error" } });
});

test("a run that meets its timeout is incomplete, until that is accepted", async () => {
  const pull = repository().openPull({ "configs/dist2.cfg": HEAD["configs/dist2.cfg"] });
  const inputs = { timeout: "0.001" };
  const stopped = await run(pull.event(), { inputs });
  expect(stopped).toMatchObject({ code: 1, outputs: { verdict: "incomplete" } });
  expect(stopped.summary).toContain("Raise the workflow's timeout input");
  await run(pull.comment("/respec accept all an emergency"), { inputs });
  expect(await run(pull.event(), { inputs })).toMatchObject({ code: 0, outputs: { verdict: "pass" } });
  const refused = await run(pull.event(), { inputs: { timeout: "10m" } });
  expect([refused.code, refused.log]).toEqual([1, expect.stringContaining("Give a number of seconds")]);
});

test("a fork gets the summary, annotations and the exit code, with its text kept as text", async () => {
  const hostile = "configs/a\n::error::x ##[warning]@octocat.cfg";
  const { "configs/dist2.cfg": config, ...others } = BASE;
  const secret = " ip ospf authentication\n ip ospf authentication-key hunter2\n";
  const pull = repository({ ...others, [hostile]: config }).openPull(
    { [hostile]: config.replace(" description to acc2\n", secret) },
    { fork: true },
  );
  const { code, log, summary } = await run(pull.event());
  expect([code, pull.comments]).toEqual([1, []]);
  expect(summary).toContain("WEAKER");
  expect(log).toMatch(/^::error title=WEAKER.*,line=\d+::/m);
  expect(log).not.toMatch(/^::error::x|##\[/m);
  expect(log + summary).not.toContain("hunter2");
});

test("a 502 after a write that landed, and a rate limit, double nothing", async () => {
  const pull = repository().openPull(PASSIVE);
  const at = (end: string) => new RegExp(`${pull.repo.fullName}/${end}$`);
  const faults = [
    github().fail("GET", at("pulls/1"), { status: 403, retryAfter: 0 }),
    github().fail("POST", at("issues/1/comments"), { status: 502, landed: true }),
    github().fail("POST", at("pulls/1/reviews"), { status: 502, landed: true }),
  ];
  await run(pull.event());
  expect(faults.map(({ times }) => times)).toEqual([0, 0, 0]);
  expect([pull.botComments.length, pull.reviews.length]).toEqual([1, 1]);
});

test("a refused review becomes annotations", async () => {
  const pull = repository().openPull(PASSIVE);
  github().fail("POST", /\/reviews$/, { status: 422 });
  const { code, log } = await run(pull.event());
  expect([code, pull.botComments.length, pull.reviews.length]).toEqual([1, 1, 0]);
  expect(log).toMatch(/^::error .*file=configs\/dist2.cfg,line=25::/m);
});

test("a push fills the cache, and a pull request reads it", async () => {
  const service = await startCacheService();
  onTestFinished(() => void service.close());
  const repo = repository();
  // The cache's folder is part of an entry's version, so the runs share one path, as hosted runners do.
  const env = { ...service.env, RUNNER_TEMP: mkdtempSync(join(dir, "temp-")) };
  const options = { env, inputs: { cache: "true" } };
  expect((await run(repo.push({ "README.md": "Campus" }), options)).code).toBe(0);
  expect(service.entries).toHaveLength(1);

  // The pull request adds nothing to the cache, so all that is there afterwards was restored.
  const folder = join(env.RUNNER_TEMP, "respec-cache");
  const saved = Object.keys(filesOf(folder));
  expect(saved.length).toBeGreaterThan(1);
  rmSync(folder, { recursive: true });
  expect((await run(repo.openPull({ "README.md": "Ours" }).event(), options)).code).toBe(0);
  expect(service.entries[0].downloads).toBe(1);
  expect(Object.keys(filesOf(folder))).toEqual(saved);
});

test("the bundle's mining threads start", () => {
  const script = `
    const workerData = require("node:v8").serialize({ devices: [], fixed: {}, options: { k: 1 } });
    const pool = new (require("./piscina.cjs").Piscina)({ filename: require.resolve("./worker.cjs"), workerData, maxThreads: 1 });
    pool.run([]).then(({ results }) => { console.log(JSON.stringify(results)); return pool.destroy(); });`;
  expect(execFileSync(NODE, ["-e", script], { cwd: join(dir, "action-dist"), encoding: "utf8" })).toBe("[]\n");
});

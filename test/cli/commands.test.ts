// The built program, run as a user runs it.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { ospfWan } from "../../bench/networks.js";
import { append, badGadget, draw, edit, hosts, OSPF } from "../support/drawing.ts";
import { folderOf, writeFiles } from "../support/networks.ts";

const BIN = resolve("bin/respec.cjs");

function respec(...args) {
  const cache = args.includes("--cache-dir") ? [] : ["--no-cache"];
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args, ...cache], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

const triangle = draw(["a-b", "a-c", "c-b"], { "*": OSPF, a: hosts(1), b: hosts(9) });
const cut = edit(triangle, "c", "interface Gi0/2\n", "interface Gi0/2\n shutdown\n");

function repository(files) {
  const dir = folderOf(files);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: dir,
      encoding: "utf8",
    });
  const commit = (more = {}) => {
    writeFiles(dir, more);
    git("add", "-A");
    git("commit", "-qm", "change");
  };
  git("init", "-qb", "main");
  commit();
  return { dir, git, commit, check: (...args) => respec("check", "--repo", dir, "--base", "main", ...args) };
}

const filesUnder = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile());

describe("check", () => {
  test("reads a branch from the object store and leaves the work tree alone", () => {
    const { dir, git, commit, check } = repository(triangle);
    git("checkout", "-qb", "change");
    commit(cut);
    git("checkout", "-q", "main");
    writeFiles(dir, { "a.cfg": "unsaved work" });
    const run = check("--head", "change", "--format", "json");
    expect(run.status).toBe(1);
    expect(run.json().findings[0].causes).toMatchObject([{ file: "c.cfg", line: 5 }]);
    expect(git("status", "--porcelain")).toBe(" M a.cfg\n");
  });

  test("checks the work tree by default", () => {
    const { dir, check } = repository(triangle);
    expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining("no guarantee changed") });
    writeFiles(dir, cut);
    expect(check().status).toBe(1);
  });

  test("a commit cannot loosen its own check", () => {
    const { git, commit, check } = repository(triangle);
    git("checkout", "-qb", "change");
    commit({ ...cut, ".respec.yml": "version: 1\nblock: never\n" });
    expect(check("--head", "change")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("The settings changed"),
    });
  });

  test("sees a fault that only the merge has", () => {
    const base = draw(["a-b", "a-b"], { "*": OSPF, b: hosts(9) });
    const { git, commit, check } = repository({ ...base, ".respec.yml": "version: 1\nk: 0\n" });
    git("checkout", "-qb", "change");
    commit(edit(base, "a", "interface Gi0/0\n", "interface Gi0/0\n shutdown\n"));
    expect(check("--head", "change").status).toBe(0);
    git("checkout", "-q", "main");
    commit(edit(base, "b", "interface Gi0/1\n", "interface Gi0/1\n shutdown\n"));
    expect(check("--head", "change").stdout).toContain("a can no longer reach 10.9.0.0/24");
  });

  test("keeps networks with the same hostnames apart", () => {
    const under = (folder, files) =>
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/configs/${name}`, text]));
    const { dir, check } = repository({ ...under("east", triangle), ...under("west", triangle) });
    writeFiles(dir, under("west", cut));
    expect(check("--format", "json").json().findings).toMatchObject([
      { network: "west", causes: [{ file: "west/configs/c.cfg" }] },
    ]);
    expect(respec("mine", dir)).toMatchObject({ status: 2, stderr: expect.stringContaining("--network: east, west") });
    expect(respec("mine", dir, "--network", "east").status).toBe(0);
  });
});

describe("diff", () => {
  const example = (...args) => respec("diff", "examples/campus/base", "examples/campus/head", ...args);

  test.each(["text", "markdown"])("prints the example as %s", async (format) => {
    await expect(example("--format", format).stdout).toMatchFileSnapshot(`campus.${format}.snap`);
  });

  test("the command that it prints replays the counterexample", () => {
    const commands = [...example().stdout.matchAll(/Replay +respec (.*)/g)].map(([, words]) => words.split(" "));
    const { findings } = example("--format", "json").json();
    expect(commands.map((words) => respec(...words, "--format", "json").json())).toEqual(
      findings.map((f) => f.counterexample.after),
    );
  });

  test("exits 3 where a changed line was not understood", () => {
    const run = respec("diff", folderOf(triangle), folderOf(append(triangle, "a", "frobnicate")));
    expect(run).toMatchObject({ status: 3, stdout: expect.stringContaining("a.cfg:10") });
  });
});

describe("inspect", () => {
  const bgp = ["router bgp 1", " neighbor 10.0.0.2 remote-as 2", " neighbor 10.0.0.2 password s3cret"];
  const faulty = append(triangle, "a", bgp, " neighbor 10.0.0.2 route-map GONE in", "frobnicate s3cret");
  const files = { ...faulty, daemons: "bgpd=yes\n" };

  test("shows what was understood and what is wrong, and no secret", () => {
    const { status, stdout } = respec("inspect", folderOf(files));
    expect(status).toBe(0);
    expect(stdout).toContain("3 devices, 3 links, 0 BGP sessions.\nTopology: 3 links inferred from subnets.");
    expect(stdout).toContain("a.cfg:11  a to 10.0.0.2: b runs no BGP");
    expect(stdout).toMatch(/a.cfg:13 .* route-map GONE is not defined/);
    expect(stdout).toContain("a.cfg:14  this line is not recognised");
    expect(stdout).toContain("Files passed over (1)\n  daemons");
    expect(stdout).not.toContain("s3cret");
  });

  test("gives every network as JSON, and exits 3 where a device was not understood", () => {
    const dir = folderOf({ "x/configs/a.cfg": faulty["a.cfg"], "y/configs/a.cfg": "sysname a\n" });
    const run = respec("inspect", dir, "--format", "json");
    expect(run.status).toBe(3);
    expect(run.stdout).not.toContain("s3cret");
    expect(run.json().networks).toMatchObject([
      { name: "x", devices: [{ name: "a", vendor: "ios" }], outsidePeers: [{ neighbor: "10.0.0.2" }] },
      { name: "y", devices: [], unchecked: [{ blocking: true }] },
    ]);
  });
});

describe("the cache", () => {
  test("is reused, holds no secret, and is rebuilt when corrupt", () => {
    const keyed = (configs) =>
      append(configs, "a", "interface Gi1/1", " description confidential", " ip ospf authentication-key hunter2");
    const [base, head, cache] = [folderOf(keyed(triangle)), folderOf(keyed(cut)), folderOf()];
    const run = () => respec("diff", base, head, "--format", "json", "--cache-dir", cache).json();
    const cold = run();
    expect([cold.stats.reused, run().stats.reused]).toEqual([0, 2]);
    for (const file of filesUnder(cache)) {
      expect(readFileSync(file, "latin1")).not.toMatch(/hunter2|confidential/);
      writeFileSync(file, "garbage");
    }
    expect(run()).toEqual(cold);
    expect(run().stats.reused).toBe(2);
  });
});

describe("mine, routes and trace", () => {
  test("every format holds the same policies", () => {
    const dir = folderOf(triangle);
    const rows = respec("mine", dir, "--format", "csv").stdout.trim().split("\n");
    const { policies } = respec("mine", dir, "--format", "json").json();
    expect(rows.slice(1)).toEqual(policies.map((policy) => Object.values(policy).join()));
    expect(respec("mine", dir, "--format", "summary").json().counts.reachability).toEqual({ 1: 4 });
    expect(respec("mine", dir).stdout).toContain("10.9.0.0/24\n  reachable, survives 1: a, c\n");
  });

  test("threads give the result of one thread", () => {
    const dir = folderOf(ospfWan(510));
    const run = (jobs) =>
      respec("mine", dir, "-k", "1", "--format", "summary", "--engine", "search", "--jobs", jobs).json();
    expect(run("3")).toEqual(run("1"));
  });

  test("ports may be typed short, in any case", () => {
    const routes = respec("routes", folderOf(triangle), "--down", "A:gig0/0", "--format", "json").json();
    expect(routes.find(({ node, prefix }) => node === "a" && prefix === "10.9.0.0/24")).toMatchObject({
      vrf: "default",
      protocol: "ospf",
      nextHops: ["10.0.1.2"],
      via: ["10.0.1.2"],
      interfaces: ["Gi0/1"],
    });
  });

  test("a whole router may be taken down", () => {
    const trace = (...down) =>
      respec("trace", folderOf(triangle), "--from", "a", "--to", "10.9.0.7", ...down.flatMap((one) => ["--down", one]));
    expect(trace("a:Gi0/0").stdout).toContain("a > c > b, delivered");
    expect(trace("a:Gi0/0", "c").stdout).toContain("a has no route");
  });

  test("--at chooses where the host of a stretched subnet is", () => {
    const leaf = (n) => [
      ...[`hostname leaf${n}`, "ip routing", "vlan 10", "interface Loopback1", ` ip address 1.1.1.${n}/32`],
      ...["interface Ethernet1", " no switchport", ` ip address 10.0.0.${n}/30`],
      ...[
        "interface Vlan10",
        " ip address virtual 10.10.0.1/24",
        "interface Vxlan1",
        " vxlan source-interface Loopback1",
      ],
      ...[" vxlan vlan 10 vni 10", ` vxlan flood vtep 1.1.1.${3 - n}`, `ip route 1.1.1.${3 - n}/32 10.0.0.${3 - n}`],
    ];
    const dir = folderOf({ "leaf1.cfg": leaf(1).join("\n"), "leaf2.cfg": leaf(2).join("\n") });
    const trace = (...args) => respec("trace", dir, "--from", "leaf1", "--to", "10.10.0.7", ...args);
    expect(trace("--at", "leaf2").stdout).toContain("leaf1 > leaf2, delivered");
    expect(trace().stderr).toContain("10.10.0.0/24@leaf1; --at chooses");
    expect(trace("--at", "leaf3")).toMatchObject({ status: 2, stderr: expect.stringContaining("leaf1, leaf2") });
  });

  test("links that the settings take down stay down", () => {
    const dir = folderOf({ ...triangle, ".respec.yml": "version: 1\nlinks:\n  down: [a:Gi0/0]\n" });
    const { paths } = respec("trace", dir, "--from", "a", "--to", "10.9.0.7", "--format", "json").json();
    expect(paths).toEqual([{ hops: ["a", "c", "b"], outcome: "delivered" }]);
  });

  test("routing that does not converge exits 1 with the cycle", () => {
    expect(respec("mine", folderOf(badGadget()))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("a: ebgp, AS path"),
    });
  });
});

test.each([
  ["an unknown revision", () => ["check", "--repo", repository(triangle).dir, "--base", "mian"], /mian/],
  [
    "a folder that is no repository",
    () => ["check", "--repo", folderOf(triangle), "--base", "main"],
    /Git repository/i,
  ],
  ["an empty folder", () => ["diff", folderOf(triangle), folderOf()], /has no router configs/],
  ["a missing folder", () => ["mine", "no-such-folder"], /no-such-folder/],
  [
    "a duplicate hostname",
    () => ["mine", folderOf({ ...triangle, "old.cfg": triangle["a.cfg"] })],
    /old\.cfg:1.*a\.cfg/,
  ],
  [
    "broken settings",
    () => ["mine", folderOf({ ...triangle, ".respec.yml": "version: 1\nk: many\n" })],
    /\.respec\.yml:2/,
  ],
  [
    "a port that the settings misspell",
    () => ["mine", folderOf({ ...triangle, ".respec.yml": "version: 1\nlinks:\n  up: [a:Gi7]\n" })],
    /yml:3.*a:Gi0\/0/,
  ],
  ["an unknown router", () => ["trace", folderOf(triangle), "--from", "z", "--to", "10.9.0.7"], /a, b, c/],
  ["a prefix in place of an address", () => ["trace", ".", "--from", "a", "--to", "10.9.0.0/24"], /one address/],
  ["too large a k", () => ["mine", ".", "-k", "99"], /0 to 16/],
])("%s exits 2 with the place and a remedy", (_, args, message) => {
  const { status, stdout, stderr } = respec(...args());
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

/** A base tree and a head tree to a report. */

import { classesTo } from "../change/classes.ts";
import { compareNetwork } from "../change/compare.ts";
import { ranked } from "../change/harm.ts";
import type { PinnedRule } from "../change/intents/rule.ts";
import type { InventoryChange, Report, Stats } from "../change/report.ts";
import { SpecDiff } from "../change/spec-diff.ts";
import { hasRisks } from "../change/titles.ts";
import type { Spec } from "../mining/spec.ts";
import type { Device } from "../model/device.ts";
import { outlineOf, pairNetworks } from "./alignment.ts";
import { ruleCheck, rulesUnder, strayRules } from "./intents.ts";
import { withCachedKeys } from "./key-cache.ts";
import { mineInTime } from "./mine-in-time.ts";
import { Proofs } from "./proofs.ts";
import { cutoffOf, type RunOptions } from "./run.ts";
import { loadSides, openChange, orAbsent, type Sides, unreadFiles } from "./sides.ts";
import { type NetworkFiles, networkLabel } from "./snapshot.ts";
import { verdictOf } from "./verdict.ts";

export async function compareTrees(sides: Sides, options: RunOptions): Promise<Report> {
  const { before, after, settings, notes, ofBase, ofHead } = await loadSides(sides, options);
  const opened = [];
  const inventory: InventoryChange[] = [];
  for (const [old, now] of pairNetworks(before, after)) {
    const [was, name] = [old, now].map((network) => network && networkLabel(network));
    if (was && name && was !== name) inventory.push({ change: "renamed", kind: "network", name, was });
    const rules = [rulesUnder(ofBase, old, options), rulesUnder(ofHead, now, options)];
    opened.push({ ...(await openComparison(...orAbsent(old, now), options)), rules });
  }
  // Each step is taken for all networks before the next, in case the time runs out.
  await mineInTime(
    opened.flatMap(({ demands }) => demands),
    options,
  );
  const proofs = new Proofs(sides, [ofBase, ofHead], options);
  const checked = [];
  for (const one of opened) checked.push(await compareFiles(one, one.rules, proofs));
  const parts = [];
  for (const explain of checked) {
    const { compared, ...part } = await explain();
    options.onCompared?.(compared, sides);
    parts.push(part);
  }
  const stats = parts.map((part) => part.stats).reduce(addStats);
  const all = [...parts, await proofs.rest()];
  const findings = ranked(all.flatMap((part) => part.findings));
  const unchecked = [...strayRules(ofHead, after), ...all.flatMap((part) => part.unchecked)].sort(
    (a, b) => Number(b.blocking) - Number(a.blocking),
  );
  const cut = cutoffOf(options);
  return proofs.conclude({
    schema: 1,
    verdict: verdictOf(findings, unchecked, stats.undecided > 0 || cut.cutoff?.undecided === true, settings.block),
    k: Math.max(...parts.map(({ k }) => k)),
    ...(parts.some(({ risks }) => risks) && { risks: true }),
    changes: parts.flatMap((part) => part.changes),
    findings,
    unchecked,
    inventory: [...inventory, ...parts.flatMap((part) => part.inventory)],
    topology: parts.flatMap((part) => part.topology),
    notes: [...notes, ...all.flatMap((part) => part.notes)],
    ...(parts.some(({ orderMatters }) => orderMatters) && { orderMatters: true }),
    ...cut,
    stats,
  });
}

const addStats = (a: Stats, b: Stats): Stats =>
  Object.fromEntries(Object.entries(a).map(([key, value]) => [key, value + b[key as keyof Stats]])) as unknown as Stats;

/** A change, and the classes that must be mined to compare its sides. */
async function openComparison(old: NetworkFiles, now: NetworkFiles, options: RunOptions) {
  const change = await openChange(old, now, options);
  const { store, before, base, head } = change;
  const diff = new SpecDiff(base, head);
  const affected = await withCachedKeys(base, before, options.cache, () =>
    base === head ? [] : (head.clock.attempt("comparison", () => diff.affected()) ?? []),
  );

  // A class that both sides share needs no result at all.
  const classesOf = (spec: Spec) => affected.flatMap((name) => classesTo(spec, name));
  const demands = [base, head].map((spec) => ({ spec, classes: classesOf(spec) }));
  const ofBase = new Set(demands[0].classes.map((trafficClass) => base.keyOf(trafficClass)));
  const keys = demands[1].classes.map((trafficClass) => head.keyOf(trafficClass));
  const fresh = keys.filter((key) => !ofBase.has(key) && !store.get(key)).length;
  demands.push({ spec: head, classes: affected.flatMap((name) => diff.movedClasses(name)) });
  return { change, diff, affected, demands, fresh, explains: options.explain ?? true };
}

/** What it returns explains the findings, and gives the network's part of the report. */
async function compareFiles(
  { change, diff, affected, fresh, explains }: Awaited<ReturnType<typeof openComparison>>,
  rules: readonly PinnedRule[][],
  proofs: Proofs,
) {
  const { before, after, changed, inventory, changeset, specOf, base, head } = change;
  const mined = head.clock.cutoff
    ? affected.filter((name) => base.hasResults(name) && head.hasResults(name))
    : affected;
  const configOf = async (device: Device) =>
    changed.find(({ head }) => head?.device === device)?.head ?? outlineOf(after, device);
  const explain = await compareNetwork(
    { name: after.name, base, head, changeset, specOf, configOf, explains },
    diff,
    mined,
    await proofs.checksOf(change, ruleCheck(rules, inventory, change.upTo)),
  );
  return async () => {
    const { rerouted, undecided, ...report } = await explain();
    const isStaged = changed.length > 1 && base !== head;
    const rollout = isStaged
      ? (await import("../change/rollout/mention.ts")).mentionRollout(change, after.name)
      : undefined;
    const classes = head.countClasses();
    const understood = after.devices.filter(({ gaps }) => gaps.every(({ scope }) => scope !== "device"));
    const stats: Stats = {
      devices: after.devices.length + after.unread.filter(({ device }) => device).length,
      devicesChecked: understood.length,
      classes,
      reused: classes - fresh,
      rerouted,
      undecided,
    };
    const named = <T>(one: T) => (after.name ? { ...one, network: after.name } : one);
    return {
      ...report,
      notes: [...report.notes, ...(rollout?.notes ?? [])],
      orderMatters: rollout?.orderMatters,
      unchecked: [...unreadFiles(before, after), ...report.unchecked],
      inventory: inventory.map(named),
      topology: after.devices.length > 0 ? [named(head.network.origin)] : [],
      risks: hasRisks(head),
      compared: { name: after.name, base, head, affected, changes: report.changes },
      stats,
      k: head.miner.options.k,
    };
  };
}

/** Routes that one VRF copies from another's table: Junos's rib-groups and `instance-import`. */
import { groupBy } from "../model/collections.ts";
import type { Network } from "../network/network.ts";
import { siblingIn } from "../network/vrf-nodes.ts";
import { attributesKey, type RouteFacts } from "./attributes.ts";
import type { HopList } from "./hops.ts";
import { LocalProtocol } from "./local-protocol.ts";
import { localFacts } from "./local-routes.ts";
import { meaningOf } from "./meaning.ts";
import { DYNAMIC_TYPES, type OriginRule, takes, takesAny } from "./origin-rule.ts";
import type { ProtocolPlanner } from "./protocol-plan.ts";
import { type Context, type Originations, type RouteSource, UNREACHABLE } from "./route-source.ts";
import type { Support } from "./support.ts";
import { setsOf, specialiseFor } from "./transfer.ts";

const NAME = "imports";

interface Rule extends OriginRule {
  readonly from: number;
  readonly to: number;
  readonly floor: number;
  readonly takesDynamic: boolean;
}

export function importPlanner({ nodes }: Network): ProtocolPlanner | undefined {
  const imports = nodes.flatMap(
    (node) =>
      node.vrf.imports?.flatMap((config) => {
        const from = siblingIn(nodes, node, config.from);
        return from && from !== node ? { config, from: from.id, to: node.id } : [];
      }) ?? [],
  );
  if (imports.length === 0) return undefined;
  return {
    takesDynamic: imports.some(({ config }) => takesAny(config, DYNAMIC_TYPES)),
    plan({ prefix }, presence) {
      const rules = imports.flatMap(({ config, from, to }): Rule | [] => {
        const selector = { types: config.types, process: undefined, withoutConnected: true };
        const local = presence.local.get(from)?.filter((route) => takes(selector, localFacts(route))) ?? [];
        const dynamic = presence.protocols.filter(
          ({ name, floor, types }) => name !== NAME && floor[from] < UNREACHABLE && takesAny(config, types),
        );
        const transfer = local.length + dynamic.length > 0 && specialiseFor(config.policies, prefix);
        if (!transfer) return [];
        const possible = [...local.map((route) => localFacts(route).type), ...dynamic.flatMap(({ types }) => types)];
        const floor = Math.min(
          ...local.map(({ distance }) => distance),
          ...dynamic.map(({ floor }) => floor[from]),
          ...setsOf(transfer).flatMap((set) => (set.kind === "distance" ? set.value : [])),
        );
        const types = config.types.filter((type) => possible.includes(type));
        return { transfer, from, to, floor, takesDynamic: dynamic.length > 0, ...selector, types };
      });
      if (rules.length === 0) return undefined;
      const floor = new Uint8Array(nodes.length).fill(UNREACHABLE);
      for (const rule of rules) floor[rule.to] = Math.min(floor[rule.to], rule.floor);
      return {
        name: NAME,
        types: [...new Set(rules.flatMap(({ types }) => types))],
        floor,
        readers: rules.map(({ from, takesDynamic }) => ({ node: from, takesDynamic })),
        oneStableState: true,
        contributors: [],
        start: (context, originations) => new ImportedRoutes(context, floor, rules, originations),
        describe: () => meaningOf(rules),
      };
    },
  };
}

interface Copy {
  readonly from: number;
  readonly source: RouteSource;
  readonly facts: RouteFacts;
  readonly distance: number;
}

const keyOf = (copy: Copy | undefined): string =>
  copy ? `${copy.from} ${copy.distance} ${attributesKey(copy.facts)}` : "";

class ImportedRoutes extends LocalProtocol {
  private readonly rulesAt: ReadonlyMap<number, readonly Rule[]>;
  private readonly copies = new Map<number, Copy | undefined>();
  private key = "";

  constructor(
    private readonly context: Context,
    floor: Uint8Array,
    rules: readonly Rule[],
    private readonly originations: Originations,
  ) {
    super(floor);
    this.rulesAt = groupBy(rules, ({ to }) => to);
  }

  override restart(): void {
    this.copies.clear();
    this.key = "";
  }

  override round(): boolean {
    for (const [node, rules] of this.rulesAt) {
      const offered = rules.flatMap((rule) => this.copy(rule) ?? []);
      this.copies.set(node, offered.sort((a, b) => a.distance - b.distance || a.facts.metric - b.facts.metric)[0]);
    }
    const old = this.key;
    this.key = [...this.copies.values()].map(keyOf).join(";");
    return this.key !== old;
  }

  override state(): string {
    return this.key;
  }

  distance(node: number): number {
    return this.copies.get(node)?.distance ?? UNREACHABLE;
  }

  forward(node: number, hops: HopList, ties: boolean): void {
    const copy = this.copies.get(node);
    copy?.source.forward(copy.from, hops, ties);
  }

  facts(node: number): RouteFacts {
    return { ...(this.copies.get(node) as Copy).facts };
  }

  support(node: number, support: Support): void {
    for (const { from } of this.rulesAt.get(node) ?? []) this.originations.supportInstalled(from, support);
  }

  private copy(rule: Rule): Copy | undefined {
    const { from } = rule;
    const source = this.originations.source(from);
    if (!source || source === this) return undefined;
    const facts = source.facts(from);
    if (!takes(rule, facts) || !this.context.policies.apply(rule.transfer, facts)) return undefined;
    return { from, source, facts, distance: facts.distance ?? source.distance(from) };
  }
}

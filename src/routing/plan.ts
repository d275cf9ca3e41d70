import { memo } from "../model/collections.ts";
import type { RoutePolicy } from "../model/route-policy.ts";
import type { Network } from "../network/network.ts";
import type { KnownPrefix } from "../network/prefix-index.ts";
import type { Node } from "../network/topology.ts";
import type { Address } from "../packets/address.ts";
import type { Prefix } from "../packets/prefix.ts";
import { type BgpPlan, BgpPlanner } from "./bgp/plan.ts";
import { bridgingPlanner } from "./bridging.ts";
import { eigrpPlanner } from "./eigrp/plan.ts";
import { isisPlanner } from "./isis/plan.ts";
import { isSteady, type LocalPlan, planLocalRoutes } from "./local-routes.ts";
import { ospfPlanner } from "./ospf/plan.ts";
import type { ProtocolPlan, ProtocolPlanner } from "./protocol-plan.ts";
import { ripPlanner } from "./rip/plan.ts";
import { UNREACHABLE } from "./route-source.ts";
import { aggregatePlanner } from "./table-aggregates.ts";
import { importPlanner } from "./table-imports.ts";
import { permitsPrefix } from "./transfer.ts";

/** All that routing needs to know of one prefix. Every match on the prefix is already decided. */
export interface PrefixPlan {
  readonly prefix: Prefix;
  readonly local: LocalPlan;
  /** In the order that breaks a tie in distance. */
  readonly protocols: readonly ProtocolPlan[];
  readonly bgp: BgpPlan | undefined;
  /** The nodes where what is originated may depend on a dynamic route for this same prefix. */
  readonly contested: readonly number[];
  /** The protocols that they originate into. These run together, and each of the others by itself. */
  readonly entangled: readonly ProtocolPlan[];
  /** The nodes that install no learnt route for it, though a protocol may offer one. */
  readonly barred: readonly number[];
  /** Whether a hop may lead into the table of another VRF. */
  readonly crossesVrfs: boolean;
  /** Whether the prefix is not known to have just one stable state. */
  readonly orderDependent: boolean;
  /** Whether that is down to BGP's choices alone, so that its states can be examined. */
  readonly disputed: boolean;
}

/** The plans of more specific prefixes, for summaries and aggregates. */
export type PlanOf = (known: KnownPrefix) => PrefixPlan;

const routeCount = (plans: readonly (ProtocolPlan | undefined)[]): number =>
  plans.reduce((sum, plan) => sum + (plan?.floor.reduce((n, floor) => n + Number(floor < UNREACHABLE), 1) ?? 0), 0);

interface Planners {
  readonly all: readonly ProtocolPlanner[];
  /** Whether a protocol may take the routes of one that is planned after it, or of another of its own processes. */
  readonly circular: boolean;
  readonly choosy: readonly Node[];
}

const MAKERS = [aggregatePlanner, eigrpPlanner, ospfPlanner, isisPlanner, ripPlanner, importPlanner, bridgingPlanner];

function plannersOf(network: Network, planOf: PlanOf): Planners {
  const others = MAKERS.flatMap((make) => make(network, planOf) ?? []);
  return {
    all: network.bgp.speakers.length > 0 ? [...others, new BgpPlanner(network, planOf)] : others,
    circular: others.some(({ takesDynamic }) => takesDynamic),
    choosy: network.nodes.filter(({ vrf }) => vrf.learnable),
  };
}

export class Planner {
  private sessionEnds: ReadonlySet<KnownPrefix> | undefined = undefined;
  private readonly plans = new Map<KnownPrefix, PrefixPlan>();
  private made: Planners | undefined = undefined;

  constructor(readonly network: Network) {}

  /** A change that edits no routing never needs them. */
  private get planners(): Planners {
    this.made ??= plannersOf(this.network, (known) => this.plan(known));
    return this.made;
  }

  /** Whether any route that a router has learnt may be originated again. */
  get redistributes(): boolean {
    return this.planners.all.some(({ takesDynamic }) => takesDynamic);
  }

  plan(known: KnownPrefix): PrefixPlan {
    return memo(this.plans, known, () => this.build(known));
  }

  /** Whether the prefix, or one that its routes are built on, is not known to have just one stable state. */
  isOrderDependent(known: KnownPrefix): boolean {
    return this.plan(known).orderDependent || this.restsOn(known, (other) => this.plan(other).orderDependent);
  }

  /** Whether the prefix's routes are built on those of one that passes the test. That may be the prefix itself. */
  restsOn(known: KnownPrefix, test: (other: KnownPrefix) => boolean): boolean {
    const { prefixes, bgp: graph } = this.network;
    const needed = new Set<KnownPrefix>();
    const need = (address: Address) => {
      for (const holding of prefixes.holding(address)) needed.add(holding);
    };
    let hasEnds = false;
    const addGrounds = ({ local, protocols, bgp }: PrefixPlan) => {
      for (const { config, port } of [...local.values()].flat())
        if (!port && config?.nextHop !== undefined) need(config.nextHop);
      for (const inner of protocols.flatMap(({ contributors }) => contributors)) needed.add(inner);
      if (hasEnds || !bgp?.usesUnderlay) return;
      // Of the prefixes around a session's end, only the most specific is taken to carry it.
      this.sessionEnds ??= new Set(
        graph.peerings.flatMap(({ ends }) => ends.flatMap(({ address }) => prefixes.holding(address).slice(0, 1))),
      );
      for (const end of this.sessionEnds) needed.add(end);
      hasEnds = true;
    };
    addGrounds(this.plan(known));
    for (const next of needed) {
      if (test(next)) return true;
      addGrounds(this.plan(next));
    }
    return false;
  }

  /** Each protocol may take the others' routes, so plan until no node has gained the prefix. */
  private planProtocols(known: KnownPrefix, local: LocalPlan): ProtocolPlan[] {
    const plans: (ProtocolPlan | undefined)[] = [];
    const present = () => plans.filter((plan) => plan !== undefined);
    const { all, circular } = this.planners;
    for (let before = 0; ; ) {
      for (let i = 0; i < all.length; i++) plans[i] = all[i].plan(known, { local, protocols: present() });
      const now = circular ? routeCount(plans) : 0;
      if (now <= before) return present();
      before = now;
    }
  }

  private build(known: KnownPrefix): PrefixPlan {
    const local = planLocalRoutes(this.network.nodes, known);
    const protocols = this.planProtocols(known, local);
    /** The highest distance that the node's installed local route may have. */
    const localCeiling = (node: number) => {
      const routes = local.get(node) ?? [];
      return (routes.find(isSteady) ?? routes.at(-1))?.distance ?? 0;
    };
    const floorsAt = (node: number, except?: ProtocolPlan) =>
      protocols.flatMap((plan) => (plan !== except && plan.floor[node] < UNREACHABLE ? plan.floor[node] : []));
    const contested = protocols
      .flatMap((into) => into.readers.map((reader) => ({ into, ...reader })))
      .filter(({ node, takesDynamic }) => {
        const dynamicFloor = Math.min(UNREACHABLE, ...floorsAt(node));
        const hidden = local.get(node)?.some((route) => isSteady(route) && route.distance <= dynamicFloor);
        return (takesDynamic && !hidden) || localCeiling(node) > dynamicFloor;
      });
    // A protocol that may displace the route that feeds it, or two that feed each other, can settle in several ways.
    const feedsBack = contested.some(({ node, takesDynamic, onlyYields, into }) => {
      if (onlyYields) return false;
      const fed = takesDynamic ? floorsAt(node, into) : [0];
      return into.floor[node] < (fed.length > 0 ? Math.max(localCeiling(node), ...fed) : UNREACHABLE);
    });
    const entangled = protocols.filter((plan) => contested.some(({ into }) => into === plan));
    // Those whose originations another's routes may change. Without a cycle they settle one after the other.
    const leansOn = (plan: ProtocolPlan, other: ProtocolPlan) =>
      other !== plan && contested.some(({ into, node }) => into === plan && other.floor[node] < UNREACHABLE);
    const mutual = entangled.reduce(
      (left) => left.filter((plan) => left.some((other) => leansOn(plan, other))),
      entangled,
    );
    const bgp = protocols.find((plan): plan is BgpPlan => plan.name === "bgp");
    const circular = feedsBack || mutual.length > 0;
    const unproven = protocols.filter(({ oneStableState }) => !oneStableState);
    return {
      prefix: known.prefix,
      local,
      protocols,
      bgp,
      contested: [...new Set(contested.map(({ node }) => node))],
      entangled,
      barred: this.planners.choosy
        .filter(({ id, vrf }) => floorsAt(id).length > 0 && !permitsPrefix(vrf.learnable as RoutePolicy, known.prefix))
        .map(({ id }) => id),
      crossesVrfs:
        protocols.some(({ crossesVrfs }) => crossesVrfs) ||
        (known.statics.length > 0 && [...local.values()].flat().some(({ node, home }) => node !== home)),
      orderDependent: circular || unproven.length > 0,
      disputed: !circular && unproven.length === 1 && unproven[0] === bgp && bgp.examinable && !entangled.includes(bgp),
    };
  }
}

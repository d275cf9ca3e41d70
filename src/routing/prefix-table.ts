/** Every node's installed route for one prefix, in the current scenario. A protocol runs only once it is needed. */
import { formatPath } from "./as-path.ts";
import type { RouteFacts } from "./attributes.ts";
import type { BgpRoutes } from "./bgp/routes.ts";
import { converge } from "./convergence.ts";
import { HopList, UNSTABLE } from "./hops.ts";
import { isSteady, LocalRoutes } from "./local-routes.ts";
import type { PrefixPlan } from "./plan.ts";
import {
  type Context,
  type Contributor,
  type Originations,
  type Protocol,
  type RouteSource,
  UNREACHABLE,
} from "./route-source.ts";
import type { Scenario } from "./scenario.ts";
import type { Support } from "./support.ts";

/** A node's route in one round of a cycle. */
export interface Phase {
  readonly hops: readonly number[];
  /** Such as `ebgp, AS path 2 1`. */
  readonly route: string;
}

/** Protocols that run together, because they read each other's routes. */
interface Group {
  readonly protocols: readonly Protocol[];
  epoch: number;
}

const NO_SOURCE = -1;
const SEVERAL_SOURCES = -2;

function soleSources(sources: readonly RouteSource[], nodes: number): Int8Array {
  const sole = new Int8Array(nodes).fill(NO_SOURCE);
  for (let index = 0; index < sources.length; index++) {
    const { floor } = sources[index];
    for (let node = 0; node < nodes; node++) {
      if (floor[node] < UNREACHABLE) sole[node] = sole[node] === NO_SOURCE ? index : SEVERAL_SOURCES;
    }
  }
  return sole;
}

export class PrefixTable implements Contributor {
  /** In the order that breaks a tie in distance. */
  readonly sources: readonly RouteSource[];
  readonly protocols: readonly Protocol[];
  /** BGP, where the table follows it through its stable states. */
  readonly disputed: BgpRoutes | undefined;
  private readonly scenario: Scenario;
  private readonly local: LocalRoutes | undefined;
  /** By source. */
  private readonly groups: readonly (Group | undefined)[];
  /** By node, the index of the one source that may have a route there. */
  private readonly soleSource: Int8Array;
  /** Where routing does not converge: the nodes that keep changing, with one turn of their cycle. */
  private flapping: Map<number, Phase[]> | undefined = undefined;
  private flappingIn = 0;
  private supportedAll = 0;
  /** The cycle that the schedule ended in, for a disputed prefix. */
  private scheduled: Phase[][] | undefined = undefined;

  /** With `everyState` it is in the stable state that the scenario has chosen, and otherwise in the schedule's. */
  constructor(
    private readonly context: Context,
    readonly plan: PrefixPlan,
    everyState = false,
  ) {
    this.scenario = context.scenario;
    this.local = plan.local.size > 0 ? new LocalRoutes(context, plan.prefix, plan.local) : undefined;
    const entangled = plan.protocols.map((one) => plan.entangled.includes(one));
    this.protocols = plan.protocols.map((one, i) =>
      one.start(context, this.originations(entangled[i] ? plan.contested : []), entangled[i]),
    );
    const bgp = everyState && plan.disputed && plan.bgp;
    this.disputed = bgp ? (this.protocols[plan.protocols.indexOf(bgp)] as BgpRoutes) : undefined;
    this.sources = this.local ? [this.local, ...this.protocols] : this.protocols;
    const together = { protocols: this.protocols.filter((_, i) => entangled[i]), epoch: 0 };
    const groups = this.protocols.map((protocol, i) => (entangled[i] ? together : { protocols: [protocol], epoch: 0 }));
    this.groups = this.local ? [undefined, ...groups] : groups;
    this.soleSource = soleSources(this.sources, context.network.nodes.length);
    for (const node of plan.barred) this.soleSource[node] = plan.local.has(node) ? 0 : NO_SOURCE;
  }

  /** The source with the lowest administrative distance. */
  select(node: number): RouteSource | undefined {
    let winner: RouteSource | undefined;
    const sole = this.soleSource[node];
    const end = sole === SEVERAL_SOURCES ? this.sources.length : sole + 1;
    for (let i = Math.max(sole, 0), best = UNREACHABLE; i < end; i++) {
      const source = this.sources[i];
      if (source.floor[node] >= best) continue;
      this.run(this.groups[i]);
      const distance = source.distance(node);
      if (distance >= best) continue;
      best = distance;
      winner = source;
    }
    return winner;
  }

  /** One turn of the node's cycle, where its route never settles. Call `select` first. */
  cycleAt(node: number): readonly Phase[] | undefined {
    return this.flappingIn === this.scenario.epoch ? this.flapping?.get(node) : undefined;
  }

  /** Tells whether the node has a route. An unstable one takes every hop of its cycle, and drops packets too. */
  forward(node: number, hops: HopList, ties: boolean): boolean {
    const sole = this.soleSource[node];
    if (sole === NO_SOURCE) return false;
    if (sole !== SEVERAL_SOURCES) this.run(this.groups[sole]);
    const source = sole === SEVERAL_SOURCES ? this.select(node) : this.sources[sole];
    const cycle = this.flapping && this.cycleAt(node);
    const start = hops.size;
    if (cycle) for (const hop of [...cycle.flatMap((phase) => phase.hops), UNSTABLE]) hops.push(hop);
    else source?.forward(node, hops, ties);
    return hops.size > start;
  }

  /** Adds the links that the node's route or its absence rests on, but for those of `except`. Tells whether it has one. */
  support(node: number, support: Support, except?: RouteSource): boolean {
    if (except && this.soleSource[node] >= 0 && this.sources[this.soleSource[node]] === except) return true;
    const winner = this.select(node);
    const distance = winner ? winner.distance(node) : UNREACHABLE - 1;
    for (let i = 0; i < this.sources.length; i++) {
      const source = this.sources[i];
      if (source === except || source.floor[node] > distance) continue;
      this.run(this.groups[i]);
      source.support(node, support);
    }
    this.supportCycle(support);
    return winner !== undefined || this.cycleAt(node) !== undefined;
  }

  installed(node: number): RouteFacts | undefined {
    const source = this.select(node);
    return this.cycleAt(node) ? undefined : source?.facts(node);
  }

  supportInstalled(node: number, support: Support): void {
    this.support(node, support);
  }

  protocol(name: string): Protocol | undefined {
    const protocol = this.protocols[this.plan.protocols.findIndex((plan) => plan.name === name)];
    if (protocol) this.runOne(protocol);
    return protocol;
  }

  flapsAt(node: number): boolean {
    return this.cycleAt(node) !== undefined;
  }

  /** Whether what the protocol originates may depend on this prefix's dynamic routes, or a node may refuse its route. */
  isContested(protocol: Protocol): boolean {
    return (
      this.plan.barred.length > 0 || this.plan.entangled.includes(this.plan.protocols[this.protocols.indexOf(protocol)])
    );
  }

  /** Brings a protocol up to date, so that it can be asked about itself. */
  runOne(protocol: Protocol): void {
    this.run(this.groups[this.sources.indexOf(protocol)]);
  }

  /** Where routing does not converge, no link is known not to matter. */
  supportCycle(support: Support): void {
    if (this.flappingIn !== this.scenario.epoch) return;
    for (const { id } of this.context.network.links) support.addLink(id);
  }

  private run(group: Group | undefined): void {
    if (!group || group.epoch === this.scenario.epoch) return;
    const { scenario, network } = this.context;
    group.epoch = scenario.epoch;
    const turn =
      group.protocols[0] === this.disputed
        ? this.enterState(this.disputed)
        : converge(group.protocols, network.nodes.length, this.observe);
    if (!turn) return;
    this.flapping = new Map();
    this.flappingIn = scenario.epoch;
    for (const { id } of network.nodes) {
      const phases = turn.map((nodes) => nodes[id]);
      if (new Set(phases.map(({ hops, route }) => `${hops} ${route}`)).size > 1) this.flapping.set(id, phases);
    }
  }

  /** Like `converge`, but it ends in the state that the scenario has chosen. */
  private enterState(bgp: BgpRoutes): Phase[][] | undefined {
    const { dispute } = bgp;
    if (!dispute.isCurrent) {
      this.scheduled = converge([bgp], this.context.network.nodes.length, this.observe);
      dispute.examine(!this.scheduled);
    }
    return dispute.enter(this.plan.prefix) === 0 ? this.scheduled : undefined;
  }

  private readonly observe = (): Phase[] =>
    this.context.network.nodes.map(({ id }) => {
      const hops = new HopList();
      const source = this.select(id);
      source?.forward(id, hops, false);
      const facts = source?.facts(id);
      const route = facts ? facts.type + (facts.path ? `, AS path ${formatPath(facts.path)}` : "") : "no route";
      return { hops: hops.toArray(), route };
    });

  /** Away from the contested nodes a local route always wins, so a protocol need not wait for the others. */
  private originations(contested: readonly number[]): Originations {
    const { local } = this.plan;
    const source = (node: number): RouteSource | undefined => {
      if (contested.includes(node)) return this.select(node);
      return this.local && this.local.distance(node) < UNREACHABLE ? this.local : undefined;
    };
    return {
      source,
      installed: (node) => source(node)?.facts(node),
      supportInstalled: (node, support) => {
        if (!contested.includes(node)) this.local?.support(node, support);
        else if (this.supportedAll !== support.token) {
          // Any route that a contested node held in any round may have shaped the outcome.
          this.supportedAll = support.token;
          for (const other of contested) {
            for (const [i, source] of this.sources.entries()) {
              if (source.floor[other] === UNREACHABLE) continue;
              this.run(this.groups[i]);
              source.support(other, support);
            }
          }
        }
      },
      isSteady: (node) => !contested.includes(node) && (local.get(node)?.slice(0, 1).every(isSteady) ?? true),
    };
  }
}

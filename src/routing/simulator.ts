/**
 * The one simulator. It works out routes for a prefix only when they are read, under the scenario set at that time.
 *
 * Routes depend on other routes: a BGP session on the path between its ends, a next hop on the route to it. Each
 * stratum resolves those in the one below, so the recursion always ends, and reaches `DEPTH` levels.
 */

import { memo } from "../model/collections.ts";
import { handshake, hopLimit, type Peering } from "../network/bgp-peerings.ts";
import { Digraph } from "../network/digraph.ts";
import type { Network } from "../network/network.ts";
import type { KnownPrefix } from "../network/prefix-index.ts";
import type { Address } from "../packets/address.ts";
import { AddressRoutes, type Journey } from "./address-routes.ts";
import { conditionHolds } from "./conditions.ts";
import { type FloodGraph, Floods } from "./flood.ts";
import { type GreStates, greStatesOf } from "./gre.ts";
import { Lookup } from "./lookup.ts";
import { Planner } from "./plan.ts";
import { PolicyEvaluator, Regexes } from "./policy-evaluator.ts";
import { PrefixTable } from "./prefix-table.ts";
import type { Context, Underlay } from "./route-source.ts";
import { Scenario } from "./scenario.ts";
import { Support } from "./support.ts";

export const DEPTH = 4;

export class Simulator {
  readonly scenario: Scenario;
  readonly floods: Floods;
  /** By arc, the node at its far end. */
  readonly headOf: Int32Array;
  /** By arc, whether it has one link, which carries nothing else but the reverse arc. */
  readonly ownsItsLink: Uint8Array;
  /** By node. */
  readonly routerOf: Int32Array;
  private turned: Digraph | undefined = undefined;
  private readonly top: Stratum;
  private readonly tokens = { last: 0 };

  /** Without `shortcuts`, every scenario is worked out from nothing. */
  constructor(
    readonly network: Network,
    readonly planner = new Planner(network),
    shortcuts = true,
    gre: GreStates | undefined = greStatesOf(network, (below) => new Simulator(network, planner, shortcuts, below)),
  ) {
    this.scenario = new Scenario(network, gre);
    this.floods = new Floods(network, this.scenario);
    const { nodes, arcs, links } = network;
    this.headOf = new Int32Array(arcs.map(({ to }) => to.node.id));
    this.ownsItsLink = new Uint8Array(
      arcs.map((arc) => Number(arc.links.length === 1 && links[arc.links[0]].arcs.length === 2)),
    );
    this.routerOf = new Int32Array(nodes.map(({ router }) => router));
    const states = new Map<unknown, unknown>();
    const base: Shared["base"] = {
      network,
      scenario: this.scenario,
      shortcuts: shortcuts && !gre?.mayRecover,
      shared: <State>(key: unknown, make: () => State) => memo(states, key, make) as State,
    };
    const shared = { base, planner, floods: this.floods };
    let stratum = new Stratum(shared, undefined);
    for (let depth = 0; depth < DEPTH; depth++) stratum = new Stratum(shared, stratum);
    this.top = stratum;
  }

  /** A table of its own for the caller, which the simulator does not hold on to. See `PrefixTable` for `everyState`. */
  table(prefix: KnownPrefix, everyState = false): PrefixTable {
    return this.top.newTable(prefix, everyState);
  }

  /** The arcs, each turned round: the way that routes travel. */
  get backwards(): Digraph {
    const { nodes, arcs } = this.network;
    this.turned ??= new Digraph(nodes.length, this.headOf, new Int32Array(arcs.map(({ from }) => from.node.id)));
    return this.turned;
  }

  get context(): Context {
    return this.top.context;
  }

  /** Whether a peering that needs routes is up in the current scenario. */
  connects(peering: Peering): boolean {
    return this.top.context.underlay?.connects(peering) ?? false;
  }

  get policies(): PolicyEvaluator {
    return this.top.context.policies;
  }

  lookup(prefixes: readonly KnownPrefix[]): Lookup {
    return new Lookup(prefixes.map((prefix) => this.table(prefix, true)));
  }

  newSupport(maxFailures: number): Support {
    return new Support(this.scenario, this.tokens, maxFailures).clear();
  }
}

interface Shared {
  readonly base: Omit<Context, "underlay" | "contributor" | "policies">;
  readonly planner: Planner;
  readonly floods: Floods;
}

interface Leg extends Journey {
  readonly routes: AddressRoutes;
}

interface Connection {
  /** For each end that initiates, its request and the answer. */
  readonly attempts: readonly (readonly Leg[])[];
  /** A graph on which the connection is up wherever its ends are joined. */
  readonly graph: FloodGraph | undefined;
  up: boolean;
  epoch: number;
  supported: number;
}

class Stratum implements Underlay {
  readonly context: Context;
  private readonly tables = new Map<KnownPrefix, PrefixTable>();
  private readonly addresses = new Map<Address, AddressRoutes>();
  private readonly connections = new Map<Peering, Connection>();

  constructor(
    private readonly shared: Shared,
    underlay: Underlay | undefined,
  ) {
    const regexes = shared.base.shared(Regexes, () => new Regexes());
    const policies = new PolicyEvaluator(regexes, (condition) => conditionHolds(this.context, condition));
    this.context = { ...shared.base, policies, underlay, contributor: (prefix) => this.table(prefix) };
  }

  newTable(prefix: KnownPrefix, everyState = false): PrefixTable {
    return new PrefixTable(this.context, this.shared.planner.plan(prefix), everyState);
  }

  nextHop(address: Address): AddressRoutes {
    return this.addresses.get(address) ?? this.addAddress(address);
  }

  connects(peering: Peering): boolean {
    if (peering.outside) return !this.context.scenario.portDown[peering.ends[0].port.id];
    const connection = this.connection(peering);
    const { epoch } = this.context.scenario;
    if (connection.epoch !== epoch) {
      connection.epoch = epoch;
      connection.up = joined(peering, connection) || this.handshakes(peering, connection);
    }
    return connection.up;
  }

  supportConnection(peering: Peering, support: Support): void {
    if (peering.outside) {
      support.addPort(peering.ends[0].port.id);
      return;
    }
    const connection = this.connection(peering);
    if (connection.supported === support.token) return;
    connection.supported = support.token;
    const [a, b] = peering.ends;
    if (joined(peering, connection)) connection.graph?.supportJoin(a.port.node.id, b.port.node.id, support);
    else this.handshakes(peering, connection, support);
  }

  private handshakes({ ends }: Peering, { attempts }: Connection, support?: Support): boolean {
    if (ends.some(({ port }) => this.context.scenario.portDown[port.id])) return false;
    for (const { port } of ends) support?.addPort(port.id);
    return attempts.some((legs) => legs.every((leg) => leg.routes.delivers(leg, support)));
  }

  table(prefix: KnownPrefix): PrefixTable {
    return memo(this.tables, prefix, () => this.newTable(prefix));
  }

  private addAddress(address: Address): AddressRoutes {
    const lookup = new Lookup(this.context.network.prefixes.holding(address).map((prefix) => this.table(prefix)));
    return memo(this.addresses, address, () => new AddressRoutes(this.context, this.shared.floods, address, lookup));
  }

  private connection(peering: Peering): Connection {
    return this.connections.get(peering) ?? this.addConnection(peering);
  }

  private addConnection(peering: Peering): Connection {
    const [a, b] = peering.ends;
    const attempts = [
      [a, b],
      [b, a],
    ]
      .filter(([client]) => client.initiates)
      .map((ends) =>
        handshake(ends[0].address, ends[1].address).map((packet, i) => ({
          routes: this.nextHop(packet.dst),
          packet,
          from: ends[i].port.node.id,
          to: ends[1 - i].port.node.id,
          ttl: hopLimit(ends[i], ends[1 - i]),
          by: i === 0 && ends[0].followsRoute ? ends[0].port : undefined,
        })),
      );
    const graphs = (attempts.find(([{ by }]) => !by) ?? attempts[0]).map(({ routes, packet, from, to, ttl, by }) => {
      const certificate = by ? undefined : routes.certificateFor(packet, from, to, this.context.network.filteredArcs);
      // No path is longer than the region that floods.
      return certificate && ttl >= Math.min(255, certificate.size) ? certificate.graph : undefined;
    });
    const connection = {
      attempts,
      graph: graphs[0] === graphs[1] ? graphs[0] : undefined,
      up: false,
      epoch: 0,
      supported: 0,
    };
    this.connections.set(peering, connection);
    return connection;
  }
}

const joined = ({ ends }: Peering, { graph }: Connection): boolean =>
  graph?.joins(ends[0].port.node.id, ends[1].port.node.id) ?? false;

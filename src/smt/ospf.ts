/** OSPF's internal routes, else external ones of both types, as `OspfRoutes` has them. */
import { memo } from "../model/collections.ts";
import { nextHopAt } from "../network/families.ts";
import type { OspfRouter } from "../network/ospf-graph.ts";
import type { Port } from "../network/topology.ts";
import type { Family } from "../packets/address.ts";
import { type RouteFacts, routeFacts } from "../routing/attributes.ts";
import { NO_ROUTE, onto } from "../routing/hops.ts";
import { type Advertisement, Advertiser } from "../routing/ospf/advertiser.ts";
import type { Borders } from "../routing/ospf/borders.ts";
import type { Boundary } from "../routing/ospf/boundaries.ts";
import type { OspfPlan } from "../routing/ospf/plan.ts";
import type { Target, Targets } from "../routing/ospf/targets.ts";
import { UNREACHABLE } from "../routing/route-source.ts";
import { admitOspf } from "./allow-list.ts";
import { allow, type Case, FALSE, type Lit, not, TRUE } from "./circuit.ts";
import { hasNoBorders, OspfTree, targetsOf } from "./ospf-tree.ts";
import { type Criterion, firstOf, winners } from "./selection.ts";
import { type Hop, type Rivals, type Setting, type Source, tableWith } from "./source.ts";

/** An external route, at one distance from the router that sends it. */
interface External {
  readonly boundary: Boundary;
  readonly advertisement: Advertisement;
  readonly cost: number;
}

const metricOf = ({ advertisement: { metric, metricType }, cost }: External): number =>
  metricType === 1 ? metric + cost : metric;

/** RFC 2328 §16.4(6). */
const EXTERNAL_ORDER: readonly Criterion<External>[] = [
  { rank: ({ advertisement }) => advertisement.metricType },
  { rank: metricOf },
  { rank: ({ advertisement, cost }) => (advertisement.metricType === 1 ? 0 : cost) },
];

export class OspfSource implements Source {
  private readonly targets: Targets;
  private readonly internal: OspfTree | undefined;
  private readonly sent = new Map<Boundary, Case<Advertisement>[]>();
  private readonly chosen = new Map<number, Case<External>[]>();

  constructor(
    private readonly setting: Setting,
    private readonly plan: OspfPlan,
    private readonly rivals: Rivals,
    family: Family,
  ) {
    this.targets = targetsOf(setting, family);
    admitOspf(this.targets.graph, plan);
    this.internal = plan.target && this.treeTo(plan.target);
  }

  distances(node: number): Case<number>[] {
    const { circuit, failures } = this.setting;
    const { internal, plan } = this;
    const router = this.routerAt(node);
    if (!router || [...plan.filters.keys()].some(({ id }) => id === router.id)) return [];
    const roots = plan.target?.roots.filter(({ vertex }) => vertex.router.id === router.id) ?? [];
    const isRoot = circuit.any(roots.map(({ port }) => (port ? failures.portUp(port) : TRUE)));
    const { intraArea, interArea, external } = router.process.distance;
    const inside =
      intraArea === interArea || !internal
        ? [{ when: this.isInternal(router), value: intraArea }]
        : internal
            .routes(router)
            .map(({ when, value }) => ({ when, value: internal.isIntraArea(value) ? intraArea : interArea }));
    return circuit
      .merged([
        ...circuit.given(this.ownHostAt(router) ? TRUE : not(isRoot), inside),
        { when: circuit.and(not(this.isInternal(router)), this.hasExternal(router)), value: external },
      ])
      .filter(({ value }) => value < UNREACHABLE);
  }

  metrics(node: number): Case<number>[] {
    const router = this.routerAt(node) as OspfRouter;
    return this.setting.circuit.merged([
      ...(this.internal?.routes(router) ?? []).map(({ when, value }) => ({ when, value: value.cost })),
      ...this.externalsAt(router).map(({ when, value }) => ({ when, value: metricOf(value) })),
    ]);
  }

  facts(node: number): Case<RouteFacts>[] {
    const { circuit, simulator } = this.setting;
    const router = this.routerAt(node) as OspfRouter;
    const { id: process, distance } = router.process;
    const kinds = [
      ...(this.internal?.routes(router) ?? []).map(({ when, value }) => {
        const fields = { process, metric: value.cost };
        return this.internal?.isIntraArea(value)
          ? { when, value: routeFacts("ospf-intra", { ...fields, distance: distance.intraArea }) }
          : { when, value: routeFacts("ospf-inter", { ...fields, distance: distance.interArea }) };
      }),
      ...firstOf(circuit, this.externalsAt(router)).map(({ when, value }) => {
        const { metricType, tag } = value.advertisement;
        const fields = { process, metric: metricOf(value), metricType, tag, distance: distance.external };
        return { when, value: routeFacts(`ospf-e${metricType}`, fields) };
      }),
    ];
    const hops = this.hops(node);
    // A border router that takes its own summary has a route and no hop.
    return firstOf(circuit, [...hops, { when: TRUE, value: NO_ROUTE }]).flatMap(({ when, value: hop }) => {
      const nextHop = hop >= 0 ? nextHopAt(simulator.network.arcs[hop].to, this.targets.graph.family) : undefined;
      return circuit.given(when, kinds).map((kind) => ({ when: kind.when, value: { ...kind.value, nextHop } }));
    });
  }

  hops(node: number): Hop[] {
    const { circuit, simulator } = this.setting;
    const router = this.routerAt(node) as OspfRouter;
    const loopback = this.ownHostAt(router);
    if (loopback) return [{ when: TRUE, value: onto(loopback) }];
    const descent = hasNoBorders(this.targets.graph) ? this : undefined;
    const hops: Hop[] = (this.internal?.arcs(router) ?? []).map((arc) => ({ descent, ...arc }));
    const externals = this.externalsAt(router);
    for (const boundary of this.heardBy(router)) {
      const chosen = circuit.some(externals.filter(({ value }) => value.boundary === boundary));
      // The sender does not follow its own route, and may take a worse one.
      for (const arc of circuit.given(chosen, this.treeToSender(boundary).arcs(router)))
        hops.push({ descent: simulator.headOf[arc.value] === boundary.router.node.id ? undefined : descent, ...arc });
    }
    return router.process.multipath ? hops : firstOf(circuit, hops);
  }

  /** For IPv6 the plan was made from another copy of the graph, so routers are compared by their IDs. */
  private routerAt(node: number): OspfRouter | undefined {
    return this.targets.graph.routersAt[node][0];
  }

  private ownHostAt({ id }: OspfRouter): Port | undefined {
    return [...this.plan.ownHosts].find(([router]) => router.id === id)?.[1];
  }

  private isInternal(router: OspfRouter): Lit {
    return this.internal?.reaches(router) ?? FALSE;
  }

  private hasExternal(router: OspfRouter): Lit {
    const { circuit } = this.setting;
    const isHeard = (boundary: Boundary) =>
      circuit.and(circuit.some(this.sentBy(boundary)), this.treeToSender(boundary).reaches(router));
    return circuit.any(this.heardBy(router).map(isHeard));
  }

  /** The best ones, where the router has no internal path. */
  private externalsAt(router: OspfRouter): Case<External>[] {
    const { circuit } = this.setting;
    return memo(this.chosen, router.id, () => {
      const offers = this.heardBy(router).flatMap((boundary) =>
        this.sentBy(boundary).flatMap(({ when, value: advertisement }) =>
          circuit
            .given(when, this.treeToSender(boundary).routes(router))
            .map(({ when, value: { cost } }) => ({ when, value: { boundary, advertisement, cost } })),
        ),
      );
      return circuit.given(not(this.isInternal(router)), winners(circuit, offers, EXTERNAL_ORDER));
    });
  }

  private heardBy({ id }: OspfRouter): Boundary[] {
    const { boundaries } = this.plan;
    if (boundaries.some(({ router, fixed }) => router.id === id && fixed?.exclusive)) return [];
    return boundaries.filter(({ router }) => router.id !== id);
  }

  private sentBy(boundary: Boundary): Case<Advertisement>[] {
    const { circuit, simulator } = this.setting;
    return memo(this.sent, boundary, () => {
      const { rules, router } = boundary;
      const routes = rules.length > 0 ? this.rivals.installed(router.node.id) : [{ when: TRUE, value: undefined }];
      const cases = routes.flatMap(({ when, value: route }) => {
        // Only a default route that `needs` a border router's role reads the borders.
        const advertiser = new Advertiser(
          simulator.context,
          undefined as unknown as Borders,
          tableWith(route),
          boundary,
        );
        advertiser.update();
        const { advertised } = advertiser;
        // With every port up, as now, a route has one if it ever does.
        allow(advertised?.forwarding === undefined, "OSPF forwarding addresses");
        return advertised && !advertised.nssaOnly ? { when, value: advertised } : [];
      });
      return circuit.merged(cases, ({ metric, metricType, tag }) => `${metric} ${metricType} ${tag}`);
    });
  }

  private treeToSender({ router }: Boundary): OspfTree {
    return this.treeTo(this.targets.router(this.targets.graph.routers[router.id]));
  }

  private treeTo(target: Target): OspfTree {
    const { graph } = this.targets;
    return this.setting.shared(
      `OSPF tree ${graph.family} ${target.key}`,
      () => new OspfTree(this.setting, graph, target),
    );
  }
}

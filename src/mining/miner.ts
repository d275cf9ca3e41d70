import type { Network } from "../network/network.ts";
import type { TrafficClass } from "../network/traffic.ts";
import { recordDataPlane } from "../policies/data-plane.ts";
import { ForwardingGraph } from "../policies/forwarding-graph.ts";
import { type Claim, ISOLATION } from "../policies/policy.ts";
import { Fingerprints } from "../routing/fingerprint.ts";
import { Forwarding } from "../routing/forwarding.ts";
import { digest } from "../routing/meaning.ts";
import { Planner } from "../routing/plan.ts";
import { Simulator } from "../routing/simulator.ts";
import { applyBounds, targetsOf } from "./bounds.ts";
import { countGrades, type Effort } from "./effort.ts";
import { enumerate } from "./enumerate.ts";
import type { Scope } from "./hot-links.ts";
import { Ledger } from "./ledger.ts";
import { Loop } from "./loop.ts";
import type { ClassResult } from "./result.ts";
import { type Ways, waysOf } from "./ways.ts";

export const ENGINES = ["auto", "search", "enumerate", "smt"] as const;
export type Engine = (typeof ENGINES)[number];

export const DEFAULT_MAX_SCENARIOS = 1_000_000;

export interface MiningOptions {
  readonly k: number;
  readonly engine: Engine;
  /** The routers that may be waypoints, by name; all, if undefined. */
  readonly waypoints?: readonly string[];
  /** How many scenarios search may try for one class. */
  readonly maxScenarios: number;
  /** Where given, what each method does is added to it. */
  readonly effort?: Effort | undefined;
}

/** Mines the classes of one network, one at a time. */
export class Miner {
  readonly simulator: Simulator;
  readonly loop: Loop;
  /** The part of each key that is the same for all classes. */
  readonly settings: string;
  private readonly fingerprints: Fingerprints;
  private readonly candidates: Uint8Array | undefined;
  private knownWays: Ways | undefined = undefined;

  /** It shares the simulator of `like`, a miner of the same network. */
  constructor(
    readonly network: Network,
    readonly options: MiningOptions,
    like?: Miner,
  ) {
    const { k, engine, waypoints, maxScenarios } = options;
    this.simulator = like?.simulator ?? new Simulator(network, new Planner(network), engine !== "enumerate");
    if (!like) this.simulator.scenario.states.allow(engine === "enumerate" ? Number.POSITIVE_INFINITY : maxScenarios);
    this.loop = new Loop(engine === "enumerate" ? "search" : engine, maxScenarios, network.destinations.length);
    if (options.effort) this.loop.effort = options.effort;
    this.fingerprints = like?.fingerprints ?? new Fingerprints(this.simulator.planner);
    this.candidates = waypoints && Uint8Array.from(network.nodes, ({ name }) => Number(waypoints.includes(name)));
    const candidates = network.nodes.flatMap(({ id }) => (this.candidates?.[id] ? id : []));
    this.settings = `${k} ${engine} ${maxScenarios} ${waypoints && candidates} ${digest(this.simulator.scenario.model.describe())}`;
  }

  /** Equal for two classes, of any networks, only if `mine` gives them the same result. */
  keyOf(trafficClass: TrafficClass): string {
    return `${this.fingerprints.of(trafficClass)} ${this.settings}`;
  }

  /** The class's forwarding graph after these failures. It follows the simulator into later scenarios. */
  graphOf(trafficClass: TrafficClass, failures: readonly number[] = []): ForwardingGraph {
    this.simulator.scenario.fail(failures);
    return new ForwardingGraph(new Forwarding(this.simulator, trafficClass));
  }

  mine(trafficClass: TrafficClass): ClassResult {
    const { k, engine } = this.options;
    const { states } = this.simulator.scenario;
    const unexaminedBefore = states.unexamined;
    const graph = this.graphOf(trafficClass);
    const ledger = Ledger.of(graph, this.candidates);
    const dataPlane = recordDataPlane(graph);
    if (engine === "enumerate") enumerate(graph, ledger, k);
    else {
      // No bound holds of packets that are steered or translated.
      const bounds = trafficClass.stages
        ? { ...this.upTo(k, graph), followers: [] }
        : applyBounds(graph, ledger, k, this.ways);
      this.loop.run(graph, ledger, bounds);
      ledger.copyGrades(bounds.followers);
    }
    const unexamined = states.unexamined > unexaminedBefore;
    const result = { first: ledger.first, claims: ledger.claims, grades: ledger.grades, dataPlane, unexamined };
    if (this.options.effort) countGrades(this.loop.effort, result, trafficClass.attached);
    return result;
  }

  /** A smallest set of links and risks that breaks a policy, given its tolerance. */
  breakingLinks(
    trafficClass: TrafficClass,
    source: number,
    claim: Claim,
    tolerance: number,
  ): readonly number[] | undefined {
    const graph = this.graphOf(trafficClass);
    const physical = this.simulator.floods.physical();
    const cut =
      claim === ISOLATION || trafficClass.stages
        ? undefined
        : physical.minimumCut(source, targetsOf(graph.forwarding), tolerance + 2);
    if (cut) return cut.flatMap((wire) => this.simulator.scenario.model.cutOf(wire) ?? []).sort((a, b) => a - b);
    return this.loop.witness(graph, source, claim, this.upTo(tolerance + 1, graph));
  }

  private upTo(failures: number, graph: ForwardingGraph): Scope {
    return { ways: this.ways, limits: new Uint8Array(graph.sources).fill(failures) };
  }

  get ways(): Ways {
    this.knownWays ??= waysOf(this.simulator);
    return this.knownWays;
  }
}

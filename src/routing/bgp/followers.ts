import type { BgpGraph, Session, Speaker } from "../../network/bgp-graph.ts";
import { coreOf } from "./core.ts";
import type { BgpPlan } from "./plan.ts";

/**
 * The speakers outside the core, such as a reflector's clients or a fabric's leaves. Their routes follow from the
 * core's, so each decides once, when it is read. A scenario then costs only what is upstream of those who ask.
 */
export class Followers {
  private readonly isCore: Uint8Array;
  /** By speaker, the last `version` in which it decided. */
  private readonly decidedIn: Int32Array;
  private version = 1;
  private readonly feeding: (readonly Session[] | undefined)[];

  constructor(
    graph: BgpGraph,
    private readonly plan: BgpPlan,
    private readonly decide: (speaker: Speaker) => void,
  ) {
    this.isCore = new Uint8Array(graph.speakers.length);
    for (const { id } of coreOf(graph, plan).speakers) this.isCore[id] = 1;
    this.decidedIn = new Int32Array(graph.speakers.length);
    this.feeding = graph.speakers.map(() => undefined);
  }

  has(speaker: number): boolean {
    return this.isCore[speaker] === 0;
  }

  /** The core's routes, or the origins', may have changed. */
  forget(): void {
    this.version++;
  }

  /** Those of any speaker's incoming sessions that may carry the prefix. */
  sessionsTo({ id, incoming }: Speaker): readonly Session[] {
    this.feeding[id] ??= incoming.filter((session) => this.plan.carries[session.id]);
    return this.feeding[id];
  }

  settle(speaker: Speaker): void {
    const { id } = speaker;
    if (this.isCore[id] || this.decidedIn[id] === this.version) return;
    this.decidedIn[id] = this.version;
    const sessions = this.sessionsTo(speaker);
    for (let i = 0; i < sessions.length; i++) this.settle(sessions[i].from);
    this.decide(speaker);
  }
}

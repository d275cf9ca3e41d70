/** Only speakers on a cycle of sessions, and those that feed one, can be in dispute. The others just follow. */
import type { BgpGraph, Speaker } from "../../network/bgp-graph.ts";
import type { BgpPlan } from "./plan.ts";

export interface Core {
  readonly speakers: readonly Speaker[];
  /** By session, whether it may carry the prefix to one of them. */
  readonly feeds: Uint8Array;
  /** The other speakers that may hold a route, each after all that it may learn from. */
  readonly followers: readonly Speaker[];
}

export function coreOf({ speakers, sessions }: BgpGraph, { carries, holds }: BgpPlan): Core {
  const feeds = carries.slice();
  const fed = new Int32Array(speakers.length);
  for (let id = 0; id < feeds.length; id++) if (feeds[id]) fed[sessions[id].from.id]++;
  const peeled = speakers.filter(({ id }) => holds[id] && fed[id] === 0);
  for (let at = 0; at < peeled.length; at++) {
    const { incoming } = peeled[at];
    for (let i = 0; i < incoming.length; i++) {
      const { id, from } = incoming[i];
      if (feeds[id] && --fed[from.id] === 0) peeled.push(from);
      feeds[id] = 0;
    }
  }
  return { speakers: speakers.filter(({ id }) => fed[id] > 0), feeds, followers: peeled.reverse() };
}

/** A BGP session ends when it passes its limit on prefixes. Prefixes are routed one at a time, so that is not simulated. */
import type { Planner } from "../routing/plan.ts";
import type { Unchecked } from "./report.ts";

/** The limits that the network's own prefixes may pass, under some failure. */
export function limitsInReach(planner: Planner): Unchecked[] {
  const { bgp, prefixes } = planner.network;
  const limited = bgp.sessions.filter(({ receiving }) => receiving.prefixLimit);
  return limited.flatMap(({ id, from, to, receiving: { prefixLimit } }) => {
    if (!prefixLimit || prefixLimit.count >= prefixes.all.length) return [];
    const count = prefixes.all.filter((known) => planner.plan(known).bgp?.carries[id]).length;
    if (count <= prefixLimit.count) return [];
    const reason = `${from.outside ? "an outside peer" : from.node.name} may send ${to.node.name} more prefixes than its limit, and the session's end is not modelled`;
    return { file: to.node.device.file, line: prefixLimit.line, reason, blocking: true };
  });
}

import type { VirtualGateway } from "../model/device.ts";
import { containsAddress } from "../packets/prefix.ts";
import { gapOf, type TopologyGap } from "./layer2/gaps.ts";
import type { Subnet } from "./topology.ts";

const MISMATCH = "its HSRP or VRRP group or address differs from another router's, so they may not back each other up";

/** The simulator lets any router with a virtual address answer for it, which holds only within one group. */
export function gatewayMismatches(subnets: readonly Subnet[]): TopologyGap[] {
  const shared = subnets.filter(({ ports, transit }) => !transit && ports.length > 1);
  return shared.flatMap(({ prefix, ports }) => {
    const held = ports.map(({ config }) => config.gateways.filter(({ address }) => containsAddress(prefix, address)));
    const odd = ports.filter((_, index) =>
      held.some((others) => others !== held[index] && disagree(held[index], others)),
    );
    return odd.map((port) => gapOf(port, MISMATCH, "when-new"));
  });
}

/** One address is in two groups, or one group has an address on the first router alone. */
function disagree(own: readonly VirtualGateway[], others: readonly VirtualGateway[]): boolean {
  return own.some(({ address, group }) => {
    const holder = others.find((other) => other.address === address);
    return holder ? holder.group !== group : group !== undefined && others.some((other) => other.group === group);
  });
}

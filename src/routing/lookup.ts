import { HopList, NO_ROUTE, tableOfHop } from "./hops.ts";
import type { PrefixTable } from "./prefix-table.ts";
import type { RouteSource } from "./route-source.ts";
import type { Support } from "./support.ts";

/** Longest-prefix match for addresses that the same prefixes cover. */
export class Lookup {
  private readonly crossesVrfs: boolean;

  /** `tables`: most specific first. */
  constructor(readonly tables: readonly PrefixTable[]) {
    this.crossesVrfs = tables.some(({ plan }) => plan.crossesVrfs);
  }

  tableAt(node: number): PrefixTable | undefined {
    for (let i = 0; i < this.tables.length; i++) {
      const table = this.tables[i];
      if (table.select(node) || table.cycleAt(node)) return table;
    }
    return undefined;
  }

  forward(node: number, hops: HopList, ties: boolean): void {
    if (this.crossesVrfs) this.follow(node, hops, ties);
    else this.forwardOne(node, hops, ties);
  }

  support(node: number, support: Support, except?: RouteSource): void {
    if (!this.crossesVrfs) this.supportOne(node, support, except);
    else
      for (const asked of this.follow(node, new HopList(), false))
        this.supportOne(asked, support, asked === node ? except : undefined);
  }

  private forwardOne(node: number, hops: HopList, ties: boolean): void {
    const { tables } = this;
    for (let i = 0; i < tables.length; i++) if (tables[i].forward(node, hops, ties)) return;
  }

  private supportOne(node: number, support: Support, except?: RouteSource): void {
    for (let i = 0; i < this.tables.length; i++) if (this.tables[i].support(node, support, except)) return;
  }

  /** Appends the hops of every table that the packet is passed to, and returns their nodes. */
  private follow(start: number, hops: HopList, ties: boolean): number[] {
    const asked = [start];
    for (let at = 0; at < asked.length; at++) {
      let kept = hops.size;
      this.forwardOne(asked[at], hops, ties);
      if (hops.size === kept && at > 0) hops.push(NO_ROUTE);
      for (let i = kept; i < hops.size; i++) {
        const next = tableOfHop(hops.items[i]);
        if (next !== undefined && !asked.includes(next)) asked.push(next);
        else hops.items[kept++] = next === undefined ? hops.items[i] : NO_ROUTE;
      }
      hops.size = kept;
    }
    return asked;
  }
}

/** Gives the protocols the policies and lists that their lines name. */
import { memo, merged } from "../../../model/collections.ts";
import type { MatchList, PrefixEntry, RouteMatch, RoutePolicy } from "../../../model/route-policy.ts";
import type { Family } from "../../../packets/address.ts";
import type { Remarks } from "../../commands/dialect.ts";
import type { CiscoConfig, Named } from "../config.ts";
import type { Platform } from "../platform.ts";
import { Expansion, ExpansionLimit, type PolicyContext, type RouteSource } from "./context.ts";
import { Lists } from "./lists.ts";

export type { RouteSource };

/** A filter on routes by one named list or route map. */
export interface CiscoRouteFilter extends Named {
  readonly kind: "acl" | "prefix-list" | "as-path-list" | "route-map";
}

const permitting = ({ name, line }: Named, matches: readonly RouteMatch[]): RoutePolicy => ({
  name,
  line,
  clauses: [{ permit: true, matches, sets: [], line }],
});

type Use = Pick<PolicyContext, "source" | "into" | "vrf">;

/** To these calls, a policy in any language is a route map. */
export class Policies {
  readonly #shared: Omit<PolicyContext, keyof Use>;
  readonly #compiled = new Map<string, RoutePolicy>();
  readonly #platform: Platform;
  #other: Policies | undefined;

  constructor(platform: Platform, config: CiscoConfig, remarks: Remarks, family: Family = 4) {
    const { traits } = platform.policies;
    const lists = new Lists(traits, config, remarks);
    this.#platform = platform;
    this.#shared = { traits, config, remarks, family, lists, expansion: new Expansion() };
  }

  /** The same calls for the routes of a family, which has ACLs and prefix lists of its own. */
  of(family: Family): Policies {
    if (family === this.#shared.family) return this;
    this.#other ??= new Policies(this.#platform, this.#shared.config, this.#shared.remarks, family);
    return this.#other;
  }

  routeFilter(filter: CiscoRouteFilter, source: RouteSource): RoutePolicy {
    const { traits, lists, family } = this.#shared;
    const { kind, line } = filter;
    if (kind === "route-map") return this.routeMap(filter, source);
    if (kind === "as-path-list") return permitting(filter, [lists.paths(filter)]);
    const list = lists.prefixes(
      kind,
      filter,
      source === "session" ? traits.undefinedPrefixes.onSession : "permits",
      family,
    );
    return permitting(filter, [{ kind: "prefix", lists: [list], line }]);
  }

  /** An ACL or a prefix list, as a list of routes or of addresses. */
  prefixes(filter: CiscoRouteFilter): MatchList<PrefixEntry> {
    return this.#shared.lists.prefixes(
      filter.kind === "acl" ? "acl" : "prefix-list",
      filter,
      "permits",
      this.#shared.family,
    );
  }

  hasRouteMap({ name }: Named): boolean {
    const { traits, config } = this.#shared;
    return traits.language.lineOf(config, name) !== undefined;
  }

  /** How many paths a policy selects for add-path to send, unless that depends on the route or is not a count. */
  advertisedPaths({ name }: Named): number | undefined {
    const { traits, config } = this.#shared;
    return traits.language.advertisedPaths(config, name);
  }

  /** With `vrf`, the policy may ask what that routing table holds, as BGP's can. */
  routeMap(reference: Named, source: RouteSource, vrf?: string): RoutePolicy {
    return this.#policy(reference, { source, vrf });
  }

  /** For a route map that takes routes into an IGP. */
  redistributionMap(reference: Named, source: RouteSource): RoutePolicy {
    return this.#policy(reference, { source, into: "igp" });
  }

  /** For a route map that gives routes their attributes as they enter BGP. */
  originationMap(reference: Named, source: RouteSource): RoutePolicy {
    return this.#policy(reference, { source, into: "bgp" });
  }

  #policy(reference: Named, use: Use): RoutePolicy {
    const { traits, config, remarks, expansion } = this.#shared;
    const { name } = reference;
    const line = traits.language.lineOf(config, name);
    if (line === undefined) {
      if (traits.undefinedPolicy === "unknown") remarks.gap(reference.line, `the policy ${name} is not defined`);
      return traits.undefinedPolicy === "permits"
        ? permitting(reference, [])
        : { name, line: reference.line, clauses: [] };
    }
    return memo(this.#compiled, `${use.source} ${use.into} ${use.vrf} ${name}`, () => {
      expansion.startPolicy();
      try {
        return { name, line, ...traits.language.compile(reference, merged(this.#shared, use)) };
      } catch (error) {
        if (!(error instanceof ExpansionLimit)) throw error;
        remarks.gap(line, error.message);
        return permitting({ name, line }, []);
      }
    });
  }
}

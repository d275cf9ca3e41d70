/**
 * Flattens a chain of policies into one `RoutePolicy`. A policy ends in accept, reject or "next policy", and the
 * protocol's default policy ends the chain. Each chain converts once for each way that it is used.
 */
import { memo, merged } from "../../../model/collections.ts";
import type { RouteMatch, RoutePolicy } from "../../../model/route-policy.ts";
import type { Reading } from "../conversion.ts";
import type { Node } from "../syntax/tree.ts";
import { ClauseList, newLabel, type Target } from "./clause-list.ts";
import { type Expression, parseExpression } from "./expressions.ts";
import { MatchLists } from "./match-lists.ts";
import { type Branch, readTerm } from "./policy-terms.ts";
import { fromEvpn, not, type PolicyUse, type TermSetting } from "./policy-use.ts";

const MAX_CALL_DEPTH = 16;
/** Of the clauses that one route may pass, with those of subroutines. */
const MAX_SIZE = 50_000;

interface Exits {
  readonly accept: Target;
  readonly reject: Target;
  readonly policy: Target;
}

/** The chains of one use. */
class Chains {
  readonly #setting: TermSetting;
  readonly #terms = new Map<Node, Branch[][]>();
  readonly #chains = new Map<string, RoutePolicy>();
  readonly #sizes = new Map<RoutePolicy, number>();
  /** The policies whose terms are being read. */
  readonly #open = new Set<Node>();

  constructor(setting: TermSetting) {
    this.#setting = setting;
  }

  /** `line` stands for a chain without policies. */
  convert(chain: readonly Node[], line: number): RoutePolicy {
    const name = chain.flatMap(({ words }) => words).join(" ");
    const known = this.#chains.get(name);
    if (known) return known;
    const { remarks, root, use, hasEvpn } = this.#setting;
    const list = new ClauseList();
    for (const node of chain) {
      const next = newLabel();
      const expression = parseExpression(node.words) ?? remarks.expected(node, "a policy or an expression of policies");
      if (expression !== undefined) this.#add(list, node, expression, { accept: true, reject: false, policy: next });
      list.place(next);
    }
    const start =
      (chain[0] && root.get("policy-options")?.named("policy-statement", chain[0].value)?.line) ??
      chain[0]?.line ??
      line;
    const further = hasEvpn && typeof use.accepts !== "boolean" ? [not(fromEvpn(start))] : [];
    const policy = { name: name || "default policy", line: start, clauses: list.finish(use.accepts, further, start) };
    this.#chains.set(name, policy);
    return policy;
  }

  /** In an expression "next policy" counts as true, and the last policy that ran gives the action. */
  #add(list: ClauseList, user: Node, expression: Expression, exits: Exits): void {
    if (typeof expression === "string") this.#addPolicy(list, user, expression, exits);
    else if ("not" in expression) {
      this.#add(list, user, expression.not, { accept: exits.reject, policy: exits.reject, reject: exits.accept });
    } else {
      const right = newLabel();
      const onward = expression.operator === "&&" ? { accept: right, policy: right } : { reject: right };
      this.#add(list, user, expression.left, { ...exits, ...onward });
      list.place(right);
      this.#add(list, user, expression.right, exits);
    }
  }

  #addPolicy(list: ClauseList, user: Node, name: string, exits: Exits): void {
    const { lists, remarks } = this.#setting;
    const policy = lists.definition(user, "policy-statement", name);
    const isLoop = policy !== undefined && (this.#open.has(policy) || this.#open.size >= MAX_CALL_DEPTH);
    if (isLoop) remarks.gap(user, "policies call each other in a circle, or too deeply");
    for (const branches of policy && !isLoop ? this.#termsOf(policy) : []) {
      const term = newLabel();
      for (const branch of branches)
        list.add(branch, branch.flow === "term" ? term : exits[branch.flow], branch.defaultAction);
      list.place(term);
    }
    list.add({ matches: [], sets: [], line: (policy ?? user).line }, isLoop ? exits.reject : exits.policy);
  }

  /** What a policy has outside its terms is a last one. */
  #termsOf(policy: Node): Branch[][] {
    return memo(this.#terms, policy, () => {
      const walkupOf = (node: Node | undefined) => node?.at("defaults", "route-filter")?.withKey("walkup");
      const walkup = (walkupOf(policy) ?? walkupOf(policy.parent))?.keyword === "walkup";
      this.#open.add(policy);
      const terms = [...policy.all("term"), policy].map((term) =>
        readTerm(this.#setting, term, walkup, (chain) => this.#call(chain)),
      );
      this.#open.delete(policy);
      return terms;
    });
  }

  /** A subroutine that gives no verdict has that of the protocol's default policy. */
  #call(chain: readonly Node[]): RouteMatch | undefined {
    const [{ line }] = chain;
    const policy = this.convert(chain, line);
    if (this.#sizeOf(policy) <= MAX_SIZE) return { kind: "policy", policy, line };
    return this.#setting.remarks.gap(chain[0], "the subroutine has too many terms");
  }

  #sizeOf(policy: RoutePolicy): number {
    return memo(this.#sizes, policy, () =>
      policy.clauses.reduce((size, { matches }) => {
        const last = matches.at(-1);
        return size + 1 + (last?.kind === "policy" ? this.#sizeOf(last.policy) : 0);
      }, 0),
    );
  }
}

export class Policies {
  readonly lists: MatchLists;
  readonly #reading: Reading;
  readonly #hasEvpn: boolean;
  readonly #byUse = new Map<string, Chains>();

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#hasEvpn =
      reading.root.get("routing-instances")?.children.some((one) => one.at("protocols", "evpn", "ip-prefix-routes")) ??
      false;
    this.lists = new MatchLists(reading);
  }

  /** The chain under a keyword of `holder`. It is empty where every route passes as it is. */
  chain(holder: Node, keyword: string, use: PolicyUse): RoutePolicy[] {
    const key = `${use.protocol} ${use.direction} ${use.accepts} ${use.toLevel} ${use.toVrf} ${use.vrf} ${use.family} ${use.plane} ${use.hosts}`;
    const chains = memo(
      this.#byUse,
      key,
      () => new Chains(merged(this.#reading, { lists: this.lists, use, hasEvpn: this.#hasEvpn })),
    );
    const policy = chains.convert(holder.all(keyword), holder.line);
    const [first] = policy.clauses;
    const passesAll = first?.permit && first.next === undefined && first.matches.length + first.sets.length === 0;
    return passesAll ? [] : [policy];
  }
}

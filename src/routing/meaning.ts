import { type BinaryLike, hash } from "node:crypto";

export const digest = (data: BinaryLike): string => hash("sha256", data, "base64url").slice(0, 27);

/** Model elements as text, without their names and lines. */
export const meaningOf = (value: unknown): string =>
  JSON.stringify(value, (key, inner) => {
    if (key === "line" || key === "name") return undefined;
    return typeof inner === "bigint" ? `${inner}` : inner;
  });

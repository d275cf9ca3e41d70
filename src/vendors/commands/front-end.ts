/** The three ways into a dialect: a text to a device, a text to statements, and statements to a device. */
import { merged } from "../../model/collections.ts";
import type { Device, Gap } from "../../model/device.ts";
import type { Statement } from "../../model/statement.ts";
import type { Dialect, Remarks } from "./dialect.ts";
import { Interpreter } from "./interpreter.ts";
import { interpretText } from "./nesting.ts";
import { toStatements } from "./outline.ts";
import { complaintAbout, type Doubt } from "./words.ts";

function interpret<Config>(
  dialect: Dialect<Config>,
  file: string,
  outlining: boolean,
  feed: (to: Interpreter) => void,
) {
  const config = dialect.emptyConfig();
  const interpreter = new Interpreter(dialect.root, config, dialect.naming, outlining);
  feed(interpreter);
  const parseGaps = interpreter.finish();
  const lateGaps: Gap[] = [];
  const doubts = new Map<number, Doubt>();
  const remarks: Remarks = {
    unmodelled: (line, feature) => void lateGaps.push({ line, ...complaintAbout(feature), scope: "line" }),
    gap: (line, reason, scope = "line") => void lateGaps.push({ line, reason, scope }),
    doubt: (line, reason) => void (typeof doubts.get(line) === "string" || doubts.set(line, reason)),
  };
  const converted = dialect.convert(config, file, remarks);
  const distinct = new Map([...parseGaps, ...lateGaps].map((gap) => [`${gap.line} ${gap.reason}`, gap]));
  const device: Device = merged(converted, {
    vendor: dialect.vendor,
    gaps: [...distinct.values()].sort((a, b) => a.line - b.line),
  });
  return { device, interpreter, lateGaps, doubts };
}

export function readText<Config>(dialect: Dialect<Config>, file: string, text: string) {
  const { device, interpreter } = interpret(dialect, file, false, (to) => interpretText(to, text, dialect));
  return { device, counts: interpreter.counts };
}

export function outlineText<Config>(dialect: Dialect<Config>, file: string, text: string): Statement[] {
  const result = interpret(dialect, file, true, (to) => interpretText(to, text, dialect));
  return toStatements(dialect, result.interpreter.entries, result.lateGaps, result.doubts);
}

export function replay<Config>(dialect: Dialect<Config>, file: string, statements: readonly Statement[]): Device {
  return interpret(dialect, file, false, (to) => to.runAll(to.root, statements)).device;
}

import { checkCommand, diffCommand } from "./compare.ts";
import { dynetkatCommand } from "./dynetkat.ts";
import { explainCommand } from "./explain.ts";
import { exportCommand } from "./export.ts";
import { initCommand } from "./init.ts";
import { inspectCommand } from "./inspect.ts";
import { mineCommand } from "./mine.ts";
import { netkatCommand } from "./netkat.ts";
import { runProgram } from "./program.ts";
import { rolloutCommand } from "./rollout.ts";
import { serveCommand, workerCommand } from "./serve.ts";
import { routesCommand, traceCommand } from "./simulate.ts";
import { verifyCommand } from "./verify.ts";

runProgram([
  checkCommand,
  diffCommand,
  explainCommand,
  rolloutCommand,
  inspectCommand,
  mineCommand,
  verifyCommand,
  routesCommand,
  traceCommand,
  exportCommand,
  netkatCommand,
  dynetkatCommand,
  initCommand,
  serveCommand,
  workerCommand,
]);

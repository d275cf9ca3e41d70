import { mineCommand } from "./mine.ts";
import { runProgram } from "./program.ts";

runProgram([mineCommand]);

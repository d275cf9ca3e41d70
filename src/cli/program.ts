/** The process around the commands: its arguments, its errors and its end. */
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../model/input-error.ts";
import { NodeLimitError } from "../packets/decision-diagram.ts";
import { EXIT, withCommonOptions } from "./options.ts";
import { warn } from "./output.ts";

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  if (error instanceof InputError || error instanceof NodeLimitError) {
    warn(error.message);
    return EXIT.badInput;
  }
  const stack = error instanceof Error && process.env.RESPEC_DEBUG ? error.stack?.split("\n").slice(1) : undefined;
  warn(
    `internal error, so nothing was checked: ${error}`,
    stack ?? ["Run again with RESPEC_DEBUG=1, and report it with that output."],
  );
  return EXIT.internal;
}

export function runProgram(commands: readonly ((program: Command) => Command)[]): void {
  // A reader such as `head` may close the pipe early. The status is the one that SIGPIPE gives other programs.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") warn(`the result could not be written: ${error.message}`);
    process.exit(error.code === "EPIPE" ? 141 : EXIT.internal);
  });

  // Leaving at once spares a short run the wait for V8's compiler and the release of its heap.
  process.once("beforeExit", () => process.exit());

  const program = new Command("respec")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help for usage.")
    .exitOverride();
  for (const register of commands) withCommonOptions(register(program));
  program.parseAsync().catch((error) => {
    process.exitCode = exitCodeOf(error);
  });
}

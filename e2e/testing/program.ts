import { execFile, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const builds = new Map<string, Promise<string>>();

/** Builds one of the repository's Go programs, once, and returns its path. */
export function build(folder: string): Promise<string> {
  const binary = join(ROOT, ".cache", "e2e", basename(folder) + (process.platform === "win32" ? ".exe" : ""));
  const built =
    builds.get(folder) ?? promisify(execFile)("go", ["build", "-o", binary, folder], { cwd: ROOT }).then(() => binary);
  builds.set(folder, built);
  return built;
}

export interface Program<Line> {
  /** The JSON Lines that it has printed so far. */
  lines: [Line, ...Line[]];
  /** Its standard error so far. */
  log(): string;
  /** Interrupts it, or sends another signal, and waits for its end. */
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Runs a Go program until the end of the test, and returns once it has printed a line. */
export async function start<Line>(folder: string, args: string[]): Promise<Program<Line>> {
  return launch(await build(folder), args, { cwd: ROOT });
}

/** The same for any program that prints JSON Lines. */
export async function launch<Line>(
  program: string,
  args: string[],
  options: SpawnOptionsWithoutStdio,
): Promise<Program<Line>> {
  const child = spawn(program, args, options);
  const ended = once(child, "close");
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    child.kill(signal);
    await ended;
  };
  onTestFinished(() => end("SIGKILL"));

  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log += text;
  });
  const lines: Line[] = [];
  const output = createInterface(child.stdout).on("line", (line) => lines.push(JSON.parse(line)));
  await Promise.race([once(output, "line"), ended]);
  if (lines.length === 0) throw new Error(`${program} ${args.join(" ")} ended without a word:\n${log}`);
  return { lines: lines as [Line, ...Line[]], log: () => log, stop: (signal = "SIGINT") => end(signal) };
}

import { execFileSync } from "node:child_process";
import type { Trace } from "../../conformance/testing/trace.ts";
import { ROOT } from "./host.ts";

/** Has Go bundle a module, and play it in the server's sandbox. */
export function tracesOf(
  module: string,
  matches: number,
  ticks: number,
  options = {},
): { code: string; traces: Trace[] } {
  const flags = [`-matches=${matches}`, `-ticks=${ticks}`, `-options=${JSON.stringify(options)}`];
  const args = ["run", "-buildvcs=false", "./internal/matchtrace/print", ...flags, module];
  return JSON.parse(execFileSync("go", args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 29 }));
}

import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "..", "..");

let binary: string | undefined;

/** Builds internal/sdkhost. Each worker has its own copy, so that none runs a file that another is writing. */
function build(): string {
  const name = `sdkhost-${process.env.VITEST_POOL_ID}${process.platform === "win32" ? ".exe" : ""}`;
  const path = join(ROOT, ".cache", "bin", name);
  execFileSync("go", ["build", "-buildvcs=false", "-o", path, "./internal/sdkhost"], { cwd: ROOT });
  return path;
}

/** Runs the Go host until the test ends. */
export function startHost(flags: string[]) {
  binary ??= build();
  const child = spawn(binary, flags, { stdio: ["pipe", "pipe", "inherit"] });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  onTestFinished(async () => {
    child.stdin.end();
    await exited;
  });
  return {
    write: (line: string) => child.stdin.write(`${line}\n`),
    async read(): Promise<string> {
      const { value, done } = await lines.next();
      if (done) throw new Error("the Go host has stopped; its error is above");
      return value;
    },
  };
}

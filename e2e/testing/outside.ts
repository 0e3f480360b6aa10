// A user's machine: empty folders outside the checkout, and a git repository to install from.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./program.ts";

/** A first run compiles all that the command links, and fetches packages. */
export const LONG_MS = 1_200_000;

/** The machine's environment, which names its registries, without what would lead back to the checkout. */
export const ENVIRONMENT: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(GIT_(DIR|INDEX_FILE|WORK_TREE)|NODE_(ENV|PATH)|MAKEFLAGS|SAMETICK_.*)$/.test(name),
    ),
  ),
  GIT_ALLOW_PROTOCOL: "file",
  GOWORK: "off",
  NO_COLOR: "1",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  npm_config_update_notifier: "false",
};

/** Runs a command to its end, and returns its standard output. A failure has all that it wrote. */
export type Shell = (program: string, ...args: string[]) => Promise<string>;

export function shellIn(cwd: string, variables: NodeJS.ProcessEnv = {}): Shell {
  const options = { cwd, env: { ...ENVIRONMENT, ...variables }, maxBuffer: Infinity, timeout: LONG_MS };
  return (program, ...args) =>
    promisify(execFile)(program, args, options).then(
      ({ stdout }) => stdout.trim(),
      ({ message, stdout }) => Promise.reject(new Error(`in ${cwd}: ${message}${stdout}`)),
    );
}

/** Makes a repository whose one commit is the working tree as it is now, but for what git ignores. */
export async function commitWorkingTree(folder: string): Promise<void> {
  const listing = await shellIn(ROOT)("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  await mkdir(folder);
  for (const name of listing.split("\0")) {
    if (name && existsSync(join(ROOT, name)))
      await cp(join(ROOT, name), join(folder, name), { verbatimSymlinks: true });
  }
  // The same tree gets the same commit, and so the same Go version and the same entries in Go's build cache.
  const date = "2001-01-01T00:00:00Z";
  const settings = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const run = shellIn(folder, { ...settings, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  await run("git", "init", "--initial-branch=main");
  await run("git", "add", "--force", ".");
  await run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=The working tree");
}

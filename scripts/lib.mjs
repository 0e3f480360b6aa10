// Compiles the SDK into lib/, which is what the npm package exports. npm runs this
// before it packs the package, or installs it from git or from a folder.

import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";

const { typescript } = JSON.parse(readFileSync("package.json", "utf8")).devDependencies;

rmSync("lib", { recursive: true, force: true });
// A clone may have no node_modules, and npm then fetches the compiler alone.
const command = `npm exec --yes --package typescript@${typescript} -- tsc --project tsconfig.lib.json`;
// Standard output is left to npm pack, which names its file there.
process.exitCode = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        // An example with a package.json of its own cannot find the SDK by its name.
        resolve: { alias: [{ find: /^sametick\/(\w+)$/, replacement: "/sdk/$1/index.ts" }] },
        test: {
          name: "sdk",
          include: ["{sdk,conformance,examples,cli}/**/*.test.ts"],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: "e2e",
          include: ["e2e/*.test.ts"],
          // Each file starts a server and a browser, which want the machine to themselves.
          fileParallelism: false,
          // Node 20 has a WebSocket only with this.
          execArgv: ["--experimental-websocket"],
          testTimeout: 120_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
});

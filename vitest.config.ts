import { defineConfig } from "vitest/config";

// The package's name means its sources here, and never a build of them.
const resolve = { alias: [{ find: /^sametick(\/\w+)?$/, replacement: "/sdk$1/index.ts" }] };

export default defineConfig({
  test: {
    projects: [
      {
        resolve,
        test: {
          name: "sdk",
          include: ["{sdk,conformance,examples,cli}/**/*.test.ts"],
          testTimeout: 60_000,
        },
      },
      {
        resolve,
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

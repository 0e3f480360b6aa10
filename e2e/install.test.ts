// Each way to install in docs/install.md, in a folder of its own outside the checkout.

import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import manifest from "../package.json";
import lock from "../package-lock.json";
import { launchBrowser, openPage, openTab, seated } from "./testing/browser.ts";
import { commitWorkingTree, ENVIRONMENT, LONG_MS, type Shell, shellIn } from "./testing/outside.ts";
import { launch, ROOT } from "./testing/program.ts";
import { eventually, type Viewer } from "./testing/view.ts";
import { startHost } from "./testing/webhost.ts";

vi.setConfig({ testTimeout: LONG_MS, hookTimeout: LONG_MS });

const ENGINE = "github.com/sametick/sametick";
const fixture = (name: string) => join(ROOT, "e2e/testing", name);

let browser: Browser;
let home: string;
let repository: string;
/** What `make dist` wrote, unpacked. */
let unpacked: string;
let archive: string;
let sametick: string;

async function emptyFolder(): Promise<string> {
  return mkdtemp(join(home, "a folder é "));
}

beforeAll(async () => {
  home = await mkdtemp(join(tmpdir(), "sametick-install-"));
  repository = join(home, "repository");
  await commitWorkingTree(repository);
  const [os, arch] = (await shellIn(home)("go", "env", "GOHOSTOS", "GOHOSTARCH")).split("\n");
  await shellIn(repository)("make", "dist", `PLATFORMS=${os}/${arch}`);
  const name = `sametick-${manifest.version}-${os}-${arch}`;
  [archive, unpacked, sametick] = [`${name}.tar.gz`, join(home, name), join(home, name, "sametick")];
  await shellIn(home)("tar", "-xzf", join(repository, "dist", archive));
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  await rm(home, { recursive: true, force: true });
});

/** Serves on a free port of loopback until the end of the test, and returns the address. */
async function serve(cwd: string, program: string, args: string[], variables: NodeJS.ProcessEnv = {}): Promise<string> {
  const options = { cwd, env: { ...ENVIRONMENT, ...variables } };
  return (await launch<{ url: string }>(program, [...args, "--addr", "127.0.0.1:0", "--json"], options)).lines[0].url;
}

/** With nothing on PATH, the command has neither Go nor Node to call on. */
const serveAlone = async (program: string, ...args: string[]) =>
  serve(await emptyFolder(), program, ["serve", ...args], { PATH: "" });

async function expectToSeeMove(id: string, seenBy: Viewer): Promise<void> {
  let first: { x: number; y: number } | undefined;
  await eventually(async () => {
    const body = (await seenBy.view()).entities.find((entity) => entity.owner === id);
    first ??= body;
    return body && first ? Math.hypot(body.x - first.x, body.y - first.y) : 0;
  }).toBeGreaterThan(1);
}

/** Opens a game's own page, and waits until the room's ticks reach it. */
async function expectToPlay(url: string): Promise<void> {
  const { page, errors } = await openPage(browser, url, 0.25); // it is drawn in software
  await page.waitForFunction(() => globalThis.session?.entities().length);
  const first = await page.evaluate(() => session.tick);
  await page.waitForFunction((first) => session.tick > first + 10 && session.status === "connected", first);
  expect(errors).toEqual([]);
}

describe("the archive from make dist", () => {
  test("has its checksum, the licences, and a stripped command that knows its version and no path of the build", async () => {
    const sum = createHash("sha256").update(await readFile(join(repository, "dist", archive)));
    expect(await readFile(join(repository, "dist/SHA256SUMS"), "utf8")).toBe(`${sum.digest("hex")}  ${archive}\n`);
    expect((await readdir(unpacked)).sort()).toEqual(["LICENSE", "THIRD_PARTY_LICENSES", "sametick"]);
    expect(await readFile(join(unpacked, "LICENSE"), "utf8")).toBe(await readFile(join(ROOT, "LICENSE"), "utf8"));
    expect(await readFile(join(unpacked, "THIRD_PARTY_LICENSES"), "utf8")).toMatch(/evanw\/esbuild .*\n\nMIT License/);
    expect(await shellIn(home)(sametick, "--version")).toContain(`Sametick ${manifest.version} (`);
    const binary = await readFile(sametick);
    for (const text of [repository, ".symtab\0", ".debug_info\0"]) expect(binary.includes(text), text).toBe(false);
  });

  test("serves the arena, with neither Go nor Node", async () => {
    const url = await serveAlone(sametick, "arena");
    const watcher = await openTab(browser, url);
    const walker = await openTab(browser, url, { room: watcher.roomCode });
    const x = (await walker.page.evaluate(() => session.me()?.x)) ?? 0;
    await Promise.all([expectToSeeMove(walker.id, watcher), walker.page.keyboard.down(x > 0 ? "a" : "d")]);
    expect([...watcher.errors, ...walker.errors]).toEqual([]);
  });

  const examples = join(ROOT, "examples");
  const templates = readdirSync(examples).filter((name) => existsSync(join(examples, name, "sametick.json")));

  test.each(templates)("makes and runs a project from the template %s", async (template) => {
    const parent = await emptyFolder();
    await shellIn(parent, { PATH: "" })(sametick, "new", "mygame", "--template", template);
    const project = join(parent, "mygame");
    const url = await serve(project, sametick, ["dev", "--bots", "0"]);
    if (JSON.parse(await readFile(join(project, "sametick.json"), "utf8")).module) return expectToPlay(url);

    const { page, errors } = await openPage(browser, url, 0.25);
    await page.getByRole("button", { name: "Create" }).click();
    await page.waitForURL(/code=/); // its lobby's
    expect(errors).toEqual([]);
  });
});

describe("the Go module from a git URL", () => {
  let variables: NodeJS.ProcessEnv;

  beforeAll(async () => {
    const machine = JSON.parse(await shellIn(home)("go", "env", "-json", "GOMODCACHE", "GOPROXY", "GOPRIVATE"));
    variables = {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: `url.${pathToFileURL(repository)}.insteadOf`,
      GIT_CONFIG_VALUE_0: `https://${ENGINE}`,
      GOPRIVATE: `github.com/sametick,${machine.GOPRIVATE}`,
      // The machine's cache gives what it has, and is kept free of this commit.
      GOMODCACHE: join(home, "modules"),
      GOPROXY: `${pathToFileURL(join(machine.GOMODCACHE, "cache/download"))},${machine.GOPROXY}`,
      // As in make dist, whose compiled packages these builds then share.
      GOFLAGS: "-modcacherw -trimpath",
      CGO_ENABLED: "0",
    };
  });

  /** Makes a module of a folder's files. */
  async function moduleOf(sources: string): Promise<{ folder: string; run: Shell }> {
    const folder = await emptyFolder();
    const run = shellIn(folder, variables);
    await cp(sources, folder, { recursive: true });
    await run("go", "mod", "init", "example.com/mygame");
    await run("go", "get", `${ENGINE}@main`);
    await run("go", "mod", "tidy");
    return { folder, run };
  }

  test("builds a game of its own, which serves its page", async () => {
    const { folder, run } = await moduleOf(fixture("stairs"));
    await run("go", "build");
    const commit = await shellIn(repository)("git", "rev-parse", "--short=12", "HEAD");
    expect(await run("./mygame", "version")).toContain(`-${commit} (`);
    await expectToPlay(await serveAlone(join(folder, "mygame"), "stairs"));
  });

  test("installs a command that embeds every file that the archive's does", async () => {
    const folder = await emptyFolder();
    await shellIn(folder, { ...variables, GOBIN: folder })("go", "install", `${ENGINE}/cmd/sametick@main`);
    await expectToPlay(await serveAlone(join(folder, "sametick"), "bolts"));

    // A module's zip leaves out links, vendor folders and folders with a go.mod.
    const list = ["list", "-deps", "-f", "{{range .EmbedFiles}}{{println $.ImportPath .}}{{end}}", "./cmd/sametick"];
    const { Dir } = JSON.parse(await shellIn(folder, variables)("go", "mod", "download", "-json", `${ENGINE}@main`));
    const embedded = await shellIn(Dir, variables)("go", ...list);
    expect(embedded).toContain(`${ENGINE}/sdk index.ts`);
    expect(embedded).toBe(await shellIn(repository, variables)("go", ...list));
  });

  test("builds the project that the archive's command makes from a Go template", async () => {
    const folder = await emptyFolder();
    const run = shellIn(folder, variables);
    await run(sametick, "new", ".", "--template", "arena");
    await run("go", "get", `${ENGINE}@main`);
    await run("go", "mod", "tidy");
    await run("go", "build", "-o", "game");
    await expectToPlay(await serveAlone(join(folder, "game")));
  });

  test("builds a client for js/wasm, which joins from Chromium, sees and is seen to move", async () => {
    const { folder, run } = await moduleOf(fixture("wasm"));
    // Without -trimpath, this shares the standard library with make cross.
    await shellIn(folder, { ...variables, GOOS: "js", GOARCH: "wasm" })(
      "go",
      "build",
      "-trimpath=false",
      "-o",
      "a.wasm",
    );
    await cp(join(await run("go", "env", "GOROOT"), "lib/wasm/wasm_exec.js"), join(folder, "wasm_exec.js"));
    const url = await serveAlone(sametick, "arena");
    const watcher = await openTab(browser, url);
    await writeFile(
      join(folder, "index.html"),
      `<link rel="icon" href="data:,"><script src="wasm_exec.js"></script><script type="module">
        const go = Object.assign(new Go(), { argv: ${JSON.stringify(["client", url, watcher.roomCode])} });
        const { instance } = await WebAssembly.instantiateStreaming(fetch("a.wasm"), go.importObject);
        await go.run(instance);
        throw new Error("the client has ended");
      </script>`,
    );
    const { page, errors } = await openPage(browser, `${await hostFolder(folder)}/index.html`);
    const seen = () => page.evaluate<{ id: string; owners: string[] }>("globalThis.seen ?? {}");
    await eventually(async () => ({ ...(await seen()), errors })).toMatchObject({
      owners: expect.arrayContaining([watcher.id]),
    });
    await expectToSeeMove((await seen()).id, watcher);
    expect(errors).toEqual([]);
  });
});

function hostFolder(folder: string): Promise<string> {
  return startHost((path) => readFile(join(folder, path.split("?")[0])));
}

describe("a Vite project", () => {
  const entries = Object.keys(manifest.exports).map((entry) => join("sametick", entry));

  /** Installs the SDK, and checks the types of all its entries, as Vite's own template does and more strictly. */
  async function projectWith(source: (run: Shell) => Promise<string>): Promise<{ folder: string; run: Shell }> {
    const folder = await emptyFolder();
    const run = shellIn(folder);
    await cp(fixture("vite"), folder, { recursive: true });
    const { typescript } = manifest.devDependencies;
    const devDependencies = { typescript, vite: lock.packages["node_modules/vite"].version };
    await writeFile(join(folder, "package.json"), JSON.stringify({ private: true, type: "module", devDependencies }));
    await run("npm", "install", await source(run));

    const all = entries.map((entry, i) => `export * as entry${i} from "${entry}";\n`).join("");
    for (const name of ["src/entries.ts", "entries.js"]) await writeFile(join(folder, name), all);
    await run("node_modules/.bin/tsc");
    await run("node_modules/.bin/tsc", "--project", "tsconfig.strictest.json");
    await run(process.execPath, "entries.js");
    return { folder, run };
  }

  async function expectToBeSeenMoving(page: string, server: string): Promise<void> {
    const watcher = await openTab(browser, server);
    const walker = await seated(await openPage(browser, `${page}?${new URLSearchParams({ server })}`));
    await expectToSeeMove(walker.id, watcher);
    expect(walker.errors).toEqual([]);
    await Promise.all([watcher.page.close(), walker.page.close()]);
  }

  test("installs the SDK from npm pack, type-checks, and plays from its build under both models, and from Node", async () => {
    const { folder, run } = await projectWith(async (run) => `./${await run("npm", "pack", "--silent", repository)}`);
    await run("node_modules/.bin/vite", "build");
    const page = `${await hostFolder(join(folder, "dist"))}/index.html`;
    const server = await serveAlone(sametick, "arena");
    await expectToBeSeenMoving(page, server);
    await expectToBeSeenMoving(page, await serveAlone(sametick, "bolts", "--sync", "rollback"));

    const program = `import { connect } from "sametick";
      const session = await connect({ urls: [process.argv[1]] });
      console.log(session.status);
      await session.leave();`;
    const flags = ["--experimental-websocket", "--input-type=module", "--eval", program, server];
    expect(await run(process.execPath, ...flags)).toBe("connected");
  });

  test("installs the SDK from a git URL, type-checks, and plays from Vite's own server", async () => {
    const { folder } = await projectWith(async () => `git+${pathToFileURL(repository)}`);
    const program = `import { createServer } from "vite";
      const vite = await createServer({ logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
      await vite.listen();
      console.log(JSON.stringify({ url: vite.resolvedUrls.local[0] }));`;
    const options = { cwd: folder, env: ENVIRONMENT };
    const vite = await launch<{ url: string }>(process.execPath, ["--input-type=module", "--eval", program], options);
    await expectToBeSeenMoving(vite.lines[0].url, await serveAlone(sametick, "arena"));
    expect(vite.log()).toBe("");
  });
});

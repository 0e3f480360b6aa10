import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { expect, test } from "vitest";

/** The binary bundles the SDK from its own copy, where no package.json says that unused files can be dropped. */
const withoutPackageJson: Plugin = {
  name: "without-package-json",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ resolveDir, path }) => ({
      path: join(resolveDir, path),
      sideEffects: true,
    }));
  },
};

/** Bundles a page, and names the files that it ends up carrying. */
async function filesCarried(page: string): Promise<string[]> {
  const { metafile } = await build({
    stdin: { contents: page, resolveDir: import.meta.dirname },
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
    plugins: [withoutPackageJson],
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  return inputs.filter(([, input]) => input.bytesInOutput > 0).map(([file]) => file);
}

test("a page that only uses topdown carries no detmath", async () => {
  const files = await filesCarried('export { stepTopdown } from "sametick/sim";');
  expect(files).toContain("sdk/sim/topdown.ts");
  expect(files.filter((file) => file.includes("detmath"))).toEqual([]);
});

test("a page that uses detmath carries it, and no preset", async () => {
  const files = await filesCarried('import { detmath } from "sametick/sim"; console.log(detmath.sin(1));');
  expect(files).toContain("sdk/sim/detmath/circular.ts");
  expect(files).not.toContain("sdk/sim/topdown.ts");
});

test("only a page that steps a ball carries it", async () => {
  const carried = async (name: string) =>
    (await filesCarried(`export { ${name} } from "sametick/sim";`)).filter((file) => file.includes("ball"));
  expect(await carried("stepBall")).toContain("sdk/sim/ball.ts");
  expect(await carried("stepVehicle")).toEqual([]);
});

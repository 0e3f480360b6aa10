import { basename } from "node:path";
import { buildSync, type Format } from "esbuild";
import { ROOT } from "./host.ts";

const asAPageWould = (contents: string) =>
  ({
    stdin: { contents, resolveDir: ROOT, loader: "ts" },
    bundle: true,
    minify: true,
    target: "es2022",
    write: false,
  }) as const;

/** Bundles and minifies a program into one file. */
export function bundle(contents: string, format: Format): string {
  return buildSync({ ...asAPageWould(contents), format }).outputFiles[0].text;
}

/** The same, into the files that load with the page, and those that it imports dynamically. */
export function bundleInParts(contents: string) {
  const { outputFiles } = buildSync({ ...asAPageWould(contents), format: "esm", splitting: true, outdir: ROOT });
  const isLater = ({ path }: { path: string }) =>
    outputFiles.some(({ text }) => text.includes(`import("./${basename(path)}")`));
  return {
    first: outputFiles.filter((file) => !isLater(file)).map(({ text }) => text),
    later: outputFiles.filter(isLater).map(({ text }) => text),
  };
}

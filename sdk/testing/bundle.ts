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

/** The same, into the files that load with the page, and for each dynamic import those that it adds. */
export function bundleInParts(contents: string) {
  const built = buildSync({ ...asAPageWould(contents), format: "esm", splitting: true, outdir: ROOT });
  const texts = new Map(built.outputFiles.map(({ path, text }) => [basename(path), text]));
  const needed = (name: string): string[] => {
    const imports = texts.get(name)?.matchAll(/(?:from|import)"\.\/([^"]+)"/g) ?? [];
    return [name, ...[...imports].flatMap(([, imported]) => needed(imported))];
  };
  const first = new Set(needed("stdin.js"));
  const textsOf = (names: Iterable<string>) => [...new Set(names)].map((name) => texts.get(name) as string);
  const added = (prefix: string) => {
    const entries = [...texts.keys()].filter((name) => name.startsWith(`${prefix}-`));
    return textsOf(entries.flatMap(needed).filter((name) => !first.has(name)));
  };
  return { first: textsOf(first), added };
}

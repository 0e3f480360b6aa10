import { buildSync, type Format } from "esbuild";
import { ROOT } from "./host.ts";

/** Bundles and minifies a program, as a page's build would. */
export function bundle(contents: string, format: Format): string {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: ROOT, loader: "ts" },
    bundle: true,
    minify: true,
    target: "es2022",
    format,
    write: false,
  });
  return outputFiles[0].text;
}

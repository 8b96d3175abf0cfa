/** Writes the static site: `build.ts MODULE_FOLDER SITE_FOLDER`. scripts/playground calls it. */
import { appendFile, cp, readFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

const [moduleFolder, site] = process.argv.slice(2);
if (!moduleFolder || !site) throw new Error("usage: build.ts MODULE_FOLDER SITE_FOLDER");

const { metafile } = await build({
  entryPoints: { main: "src/main.ts", worker: "src/engine/worker.ts", style: "src/style/index.css" },
  alias: { "ecotone-module": path.resolve(moduleFolder, "ecotone.mjs") },
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});
await cp("static", site, { recursive: true });
await cp(path.join(moduleFolder, "ecotone.wasm"), path.join(site, "ecotone.wasm"));

const bundled = Object.keys(metafile.inputs).flatMap(
  (file) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [],
);
for (const name of new Set(bundled.sort())) {
  const licence = await readFile(`node_modules/${name}/LICENSE`, "utf8");
  await appendFile(path.join(site, "THIRD_PARTY.txt"), `\n\n======== ${name} ========\n\n${licence}`);
}

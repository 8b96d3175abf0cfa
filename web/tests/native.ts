/** The program and Godot, which the playground's worlds must agree with. */
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { root } from "./browser.ts";

const folder = mkdtempSync(path.join(tmpdir(), "ecotone-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

const run = (program: string, words: string[], env = process.env) =>
  execFileSync(program, words, { cwd: folder, env, maxBuffer: 2 ** 28, timeout: 120_000 });

/** Returns its name, for the calls below. */
export function file(name: string, contents: Buffer | string): string {
  writeFileSync(path.join(folder, name), contents);
  return name;
}

interface Answer {
  state_hash: string;
  tick: number;
  biome: string;
  biomes: Record<string, number>;
}

export const ecotone = (...words: string[]) =>
  JSON.parse(run(path.join(root, "build/dev/ecotone"), [...words, "--json"]).toString()) as Answer;

/** As ImageMagick reads the picture. */
export const pixelsOf = (name: string) => run("convert", [name, "-depth", "8", "rgb:-"]);

/** Opens a save in a new project, as the download dialog says to. */
export function hashInGodot(save: Buffer): string {
  cpSync(path.join(root, "godot/addons"), path.join(folder, "game/addons"), { recursive: true });
  // Godot aborts at the end of an import in which it first meets an extension.
  mkdirSync(path.join(folder, "game/.godot"));
  file("game/.godot/extension_list.cfg", "res://addons/ecotone/ecotone.gdextension\n");
  file("game/project.godot", "config_version=5\n");
  file("game/world.ecotone", save);
  file(
    "game/open.gd",
    `extends SceneTree
func _init() -> void:
	var world := EcotoneWorld.new()
	world.load_file("res://world.ecotone")
	print("hash ", world.get_state_hash())
	world.free()
	quit()
`,
  );
  const home = { ...process.env, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
  const godot = (...words: string[]) =>
    run(process.env.GODOT ?? "godot", ["--headless", "--path", "game", ...words], home).toString();
  godot("--import");
  return /^hash (\w+)/m.exec(godot("--script", "open.gd"))?.[1] ?? "";
}

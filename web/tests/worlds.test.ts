/** The playground's worlds are those of the program and of Godot. */
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { siteFolder } from "./browser.ts";
import { ecotone, file, hashInGodot, pixelsOf } from "./native.ts";
import { browser, island, linkTo, visit } from "./visit.ts";

test("the whole site is under 2 MB compressed", async () => {
  let bytes = 0;
  for (const name of await readdir(siteFolder)) bytes += gzipSync(await readFile(path.join(siteFolder, name))).length;
  assert.ok(bytes > 500_000 && bytes < 2_000_000, `${bytes} bytes`);
});

visit("each preset has the program's hash, and a slider's map is that of its param", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  const names = await tab.page.locator("#presets b").allTextContents();
  assert.ok(names.length >= 9);
  const hashOf = (...words: string[]) => ecotone("generate", ...words, "--region", "0,0,1x1").state_hash;
  for (const name of [...names.filter((each) => each !== "empire"), "empire"]) {
    await tab.openPreset(name);
    assert.equal(await tab.hash(), hashOf(name), name);
  }

  await tab.page.getByRole("slider", { name: "land_share", exact: true }).fill("0.6");
  assert.equal(await tab.hash(), hashOf("empire", "--set", "params.land_share=0.6"));
  await tab.page.getByLabel("Seed").fill("18446744073709551615");
  await tab.page.keyboard.press("Enter");
  const hash = hashOf("empire", "--set", "params.land_share=0.6", "--seed", "18446744073709551615");
  assert.equal(await tab.hash(), hash);
  assert.equal(hashOf(file("world.toml", await tab.download("Recipe"))), hash);
});

visit("a fortress and a dam change the land, and its link and its save give the same world", async (visitor) => {
  const tab = await visitor.open();
  const before = await tab.hash();
  const biomes = async () => ecotone("generate", file("world.ecotone", await tab.download("Save"))).biomes;
  const untouched = await biomes();
  await tab.button("Build a fortress here").click();
  await tab.shows("tick", "140");
  await tab.settled();
  const farmed = await biomes();
  assert.ok(Number(farmed.farmland) > Number(untouched.farmland) + 20);
  await tab.button("Now dam its river").click();
  await tab.shows("tick", "280");
  const hash = await tab.hash();
  assert.ok(Number((await biomes()).lake) > Number(farmed.lake));

  const save = await tab.download("Save");
  assert.equal(ecotone("generate", file("world.ecotone", save)).state_hash, hash);
  assert.equal(hashInGodot(save), hash);
  const friend = await browser.visit();
  assert.equal(await (await friend.open(await tab.link())).hash(), hash);
  await friend.leave();

  await tab.button("Start over").click();
  assert.equal(await tab.hash(), before);
});

visit("the picture has the pixels of the program's", async (visitor) => {
  const text = 'extends = "frontier"\nworld.size = [48, 32]\n';
  const tab = await visitor.open(await linkTo(text));
  for (const layer of ["", "elevation"]) {
    await tab.page.getByLabel("Layer", { exact: true }).selectOption(layer);
    ecotone("generate", file("small.toml", text), "-o", "program.png", ...(layer ? ["--layer", layer] : []));
    const downloaded = pixelsOf(file("page.png", await tab.download("Picture")));
    assert.ok(downloaded.equals(pixelsOf("program.png")), `the layer "${layer}"`);
  }
});

visit("a click explains the cell under it, also after panning and zooming", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  const { mouse } = tab.page;
  const box = await tab.map.boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + 0.3 * box.width, box.y + 0.5 * box.height];
  const cellAt = async (across: number) => {
    await mouse.click(x + across, y);
    const cell = (await tab.page.locator("#cell-place:visible").innerText()).replace(/[^\d,]/g, "");
    const { biome } = ecotone("explain", file("island.toml", island), "--cell", cell);
    assert.equal(await tab.page.locator("#cell-title").innerText(), biome);
    await tab.button("Close the explanation").click();
    return cell;
  };
  const cell = await cellAt(0);
  const further = await cellAt(60);
  assert.notEqual(further, cell);

  await mouse.move(x, y);
  await mouse.wheel(0, -200);
  assert.equal(await cellAt(0), cell);
  assert.notEqual(await cellAt(60), further);
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + 60, y, { steps: 3 });
  await mouse.up();
  assert.equal(await cellAt(60), cell);
});

visit("any layer or formula is drawn, with a legend", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  await tab.settled(true);
  const terrain = await tab.pixels();
  await tab.page.getByLabel("Layer", { exact: true }).selectOption("ground");
  await tab.shows("legend", "ground");
  assert.ok(!terrain.equals(await tab.pixels()));

  await tab.page.getByLabel("Layer", { exact: true }).selectOption({ label: "A formula…" });
  const show = async (formula: string) => {
    await tab.page.getByLabel("Formula to show").fill(formula);
    await tab.page.keyboard.press("Enter");
  };
  await show("y * 100");
  await tab.shows("legend", /y \* 100.*1\d00$/);
  await show("grond");
  await tab.shows("notice-text", /grond.*ground/);
});

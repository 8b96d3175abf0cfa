/** The editor, and that nothing typed in it is lost. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setValue } from "../src/editor/set-value.ts";
import { ecotone, file } from "./native.ts";
import { island, linkTo, visit } from "./visit.ts";

test("a slider's value goes into any style of TOML, as the program reads it", () => {
  const hashOf = (...words: string[]) => ecotone("generate", ...words, "--size", "8x8").state_hash;
  const wanted = hashOf("continents", "--set", "params.land_share=0.25");
  assert.notEqual(wanted, hashOf("continents"));
  for (const rest of [
    "",
    "[params]",
    "[params] # land_share = 1\n'land_share' = 0.5 # half",
    "params.warmth = 0.0",
    "params = {}",
    "params = { warmth = 0.0 }",
    "params = { warmth = 0.0, land_share = 0.5 }",
    "# [params]\n[world]\n",
  ]) {
    const text = `extends = "continents"\n${rest}`;
    const { from, to = from, insert } = setValue(text, "params", "land_share", "0.25");
    assert.equal(hashOf(file("edited.toml", text.slice(0, from) + insert + text.slice(to))), wanted, rest);
  }
});

visit("a mistake is marked on its line, keeps the last map, and survives a reload", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  const hash = await tab.hash();
  const mistaken = island.replace("ground + shore", "ground + shroe");
  await tab.setRecipe(mistaken);
  await tab.shows("problem-text", /Line 12: .*shroe/);
  assert.equal(await tab.page.locator(".cm-lintRange-error").innerText(), "shroe");
  assert.equal(await tab.hash(), hash);

  await tab.page.reload();
  await tab.shows("problem-text", "Line 12");
  assert.equal(await tab.recipe(), mistaken);
  await tab.button("Go there").click();
  await tab.page.keyboard.press("Control+Shift+ArrowRight");
  await tab.page.keyboard.insertText("shore");
  await tab.page.locator("#problem").waitFor({ state: "hidden" });
  assert.equal(await tab.hash(), hash);
});

visit("a message does not hide the line that is being typed", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  await tab.setRecipe(`${island}${"\n".repeat(30)}mistake`);
  await tab.shows("problem-text", "Line 47");
  await tab.pixels();
  const [line, message] = await Promise.all(
    [".cm-activeLine", "#problem"].map((each) => tab.page.locator(each).boundingBox()),
  );
  assert.ok(line && message && line.y + line.height <= message.y + 1);
});

visit("keys, names and functions are completed", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  for (const [typed, offered] of [
    ["[noise.a]\nocta", "octaves"],
    ['[fields]\na = "1 + gro', "ground"],
    ['[fields]\na = "smoothst', "smoothstep"],
    ['[fields]\na = "is(se', "sea"],
  ] as const) {
    await tab.setRecipe(island + typed);
    await tab.page.keyboard.press("Control+Space");
    await tab.page.locator(".cm-completionLabel").getByText(offered, { exact: true }).click();
    assert.ok((await tab.recipe()).split("\n").at(-1)?.includes(offered), offered);
  }
});

visit("a preset, a link or another tab does not replace what was typed", async (visitor) => {
  const first = await visitor.open(await linkTo(island));
  const [one, two] = [`# one\n${island}`, `# two\n${island}`];
  await first.setRecipe(one);
  await first.settled();
  const second = await visitor.open();
  assert.equal(await second.recipe(), one);
  await second.setRecipe(two);
  await second.page.close();

  await first.page.reload();
  assert.equal(await first.recipe(), one);
  await first.openPreset("classic");
  await first.page.goto(new URL(await linkTo(`# a friend's\n${island}`), first.page.url()).href);
  await first.editor.getByText("# a friend's").waitFor();
  const kept = [];
  for (const index of [0, 1]) {
    await first.button(/^World/).click();
    await first.page.locator("#drafts .draft").nth(index).click();
    kept.push(await first.recipe());
  }
  assert.deepEqual(kept.sort(), [one, two]);
});

visit("a slow recipe leaves the page working, and can be stopped", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  const hash = await tab.hash();
  const slow = 'extends = "continents"\nworld.size = [2048, 2048]\n';
  await tab.setRecipe(slow);
  await tab.button("Stop").click();
  await tab.shows("problem-text", "You stopped");
  assert.equal(await tab.recipe(), slow);
  await tab.setRecipe(island);
  await tab.page.locator("#problem").waitFor({ state: "hidden" });
  assert.equal(await tab.hash(), hash);
});

visit("a recipe that names a file is told why it cannot have it", async (visitor) => {
  const tab = await visitor.open(await linkTo('extends = "base.toml"'));
  await tab.shows("problem-text", /only the presets.*base\.toml/);
  await tab.setRecipe(`${island}\n[input.painted]\nfile = "map.png"\n`);
  await tab.shows("problem-text", /Line 19: .*only the presets.*map\.png/);
});

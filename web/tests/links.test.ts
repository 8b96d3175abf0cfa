/** Links come from strangers. */
import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { island, linkTo, visit } from "./visit.ts";

const packed = (json: string) => `#world=${deflateSync(json).toString("base64url")}`;
const linkOf = (parts: object) => packed(JSON.stringify({ text: island, events: [], tick: 0, ...parts }));

visit("text from a link stays text", async (visitor) => {
  const markup = "<img id=injected src=x>";
  const text = `${island}
[fields]
"commented" = """ground # ${markup}
"""

[biome.everywhere]
priority = 2
when = "commented > -9 # ${markup}"
`.replace("shore = 0.5", `shore = 0.5 # ${markup}`);
  const events = [{ verb: "add", tick: 0, id: markup, kind: markup, route: [{ x: 1, y: 1 }] }];
  const tab = await visitor.open(linkOf({ text, events, tick: 1 }));
  await tab.shows("notice-text", markup);
  await tab.page.getByRole("slider").focus();
  await tab.shows("param-help", markup);
  await tab.map.press("Enter");
  await tab.shows("cell-why", markup);
  await tab.setRecipe(`extends = "${markup}"`);
  await tab.shows("problem-text", markup);
  await tab.shows("world-name", markup);
  await tab.button(/^World/).click();
  await tab.shows("drafts", markup);
  assert.equal(await tab.page.locator("#injected").count(), 0);
});

visit("a link past the limits is refused by name, and the open world stays", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  const removal = { verb: "remove", tick: 0, id: "a" };
  for (const [link, cause] of [
    [`#world=${"A".repeat(40_000)}`, "the limit is 32,000"],
    [linkOf({ text: " ".repeat(20_000_000) }), "the limit of 256 KiB"],
    [linkOf({ tick: 1e9 }), "the limit of 10,000"],
    [linkOf({ tick: 1, events: Array<object>(201).fill(removal) }), "the limit of 200"],
    [linkOf({ tick: 1, events: [{ ...removal, verb: "add" }] }), "something that it places is damaged"],
    [linkOf({}).slice(0, -9), "cut short"],
    [packed("null"), "does not hold a world"],
  ] as const) {
    await tab.page.goto(new URL(link, tab.page.url()).href);
    await tab.shows("notice-text", new RegExp(`^This link was not opened: .*${cause}`));
    assert.equal(await tab.recipe(), island);
  }

  await tab.page.goto(new URL(await linkTo(island.replace("[24, 16]", "[60000, 60000]")), tab.page.url()).href);
  await tab.shows("problem-text", /Line 2: .*(limit|at most)/);
});

visit("a world that does not fit in a link says so", async (visitor) => {
  const tab = await visitor.open(await linkTo(island));
  await tab.setRecipe(island + "# a long comment\n".repeat(16_000));
  await tab.button("Share").click();
  await tab.shows("share-status", "256 KiB");
  assert.ok(await tab.page.locator("#link").isHidden());
});

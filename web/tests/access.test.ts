/** Without a mouse, and on a phone. */
import assert from "node:assert/strict";
import type { Tab } from "./browser.ts";
import { linkTo, visit } from "./visit.ts";

const small = 'extends = "living"\nworld.size = [48, 32]\n';

async function tabTo(tab: Tab, selector: string) {
  for (let presses = 0; presses < 80; ++presses) {
    if ((await tab.page.locator(`${selector}:focus`).count()) > 0) return;
    await tab.page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${selector}`);
}

visit("the keyboard alone explains a cell, builds, moves a slider and shares", async (visitor) => {
  const tab = await visitor.open(await linkTo(small));
  const { keyboard } = tab.page;
  await tabTo(tab, "#map");
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await keyboard.press(key);
  await tab.shows("announcer", /^Cell 2[56], 1[56] is \w/);

  await tabTo(tab, "#tool-fortress");
  await keyboard.press("Space");
  await tabTo(tab, "#map");
  await keyboard.press("Enter");
  await tab.shows("cell-sources", "fortress");
  await tabTo(tab, "#undo");
  await keyboard.press("Enter");
  await tab.shows("tick", /^0$/);

  const hash = await tab.hash();
  await tabTo(tab, "#param-0");
  await keyboard.press("ArrowRight");
  assert.notEqual(await tab.hash(), hash);
  // The way there leads through the editor, which must not keep the focus.
  await tabTo(tab, "#open-share");
  await keyboard.press("Enter");
  await tab.page.locator("#copy-link:focus").waitFor();
});

visit(
  "on a phone, every control fits the screen, and a tap explains a cell",
  async (visitor) => {
    const tab = await visitor.open(await linkTo(small));
    const overflowing = () =>
      tab.page
        .locator(":is(button, select, input, canvas, dialog, aside):visible")
        .evaluateAll((all) =>
          all
            .filter((each) => each.getBoundingClientRect().left < 0 || each.getBoundingClientRect().right > 341)
            .map((each) => `${each.id} ${each.textContent}`),
        );
    await tab.map.tap();
    await tab.shows("cell-place", "Cell");
    assert.deepEqual(await overflowing(), []);
    for (const name of [/^World/, "Help", "Share", "Download", "Read the whole preset"]) {
      await tab.button(name).tap();
      await tab.page.locator("dialog[open]").waitFor();
      assert.deepEqual(await overflowing(), []);
      await tab.page.locator("dialog[open]").getByRole("button", { name: "Close" }).tap();
    }
  },
  { viewport: { width: 340, height: 640 }, hasTouch: true, isMobile: true },
);

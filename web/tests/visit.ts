import { after, test } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { newWorld } from "../src/state/spec.ts";
import { writeFragment } from "../src/state/link.ts";
import { startBrowser, type Visitor } from "./browser.ts";

export const browser = await startBrowser();
after(browser.stop);

/** A test with a new visitor. It also fails if a page logs an error, or leaves the site. */
export function visit(name: string, use: (visitor: Visitor) => Promise<void>, options?: BrowserContextOptions) {
  void test(name, async () => {
    const visitor = await browser.visit(options);
    try {
      await use(visitor);
    } finally {
      await visitor.leave();
    }
  });
}

export const linkTo = (text: string) => writeFragment(newWorld(text));

/** A map that is quick to make. */
export const island = `[world]
size = [24, 16]

[params]
shore = 0.5

[noise.ground]
wavelength = 7

[biome.land]
priority = 1
when = "ground + shore > 0.5"
color = "#40a040"

[biome.sea]
color = "#2050c0"
`;

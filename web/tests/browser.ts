/** Drives the built site in Chromium, as a user would. The tests and the benchmark share it. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { type BrowserContext, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { serveFolder } from "../static-server.ts";

export const root = path.resolve(import.meta.dirname, "../..");
export const siteFolder = path.join(root, "build/playground");

/** One tab. */
export class Tab {
  readonly map: Locator;
  readonly editor: Locator;

  constructor(readonly page: Page) {
    this.map = page.locator("#map");
    this.editor = page.getByRole("textbox", { name: "Recipe", exact: true });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits until the newest world is on the screen, or has failed. */
  async settled(sharp = false) {
    const activity = sharp ? "[data-activity=idle]" : ":is([data-activity=idle], [data-activity=refining])";
    await this.page.waitForSelector(`body:has(#play:not(.playing)) #map${activity}`);
  }

  async hash(): Promise<string> {
    await this.settled();
    return this.page.locator("#hash").innerText();
  }

  /** Waits until the element with this id has the text. */
  async shows(id: string, text: string | RegExp) {
    await this.page.locator(`#${id}`).filter({ hasText: text }).waitFor();
  }

  /** Pastes it over the old text. */
  async setRecipe(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  /** Only for a short recipe, since the editor leaves out lines far from the view. */
  async recipe(): Promise<string> {
    await this.editor.waitFor();
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async openPreset(name: string) {
    await this.button(/^World/).click();
    await this.page
      .locator("#presets")
      .getByRole("button", { name: new RegExp(`^${name}`) })
      .click();
    await this.settled();
  }

  async link(): Promise<string> {
    await this.button("Share").click();
    await this.page.locator("#share").waitFor();
    const link = await this.page.locator("#link").inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async download(kind: "Recipe" | "Save" | "Picture"): Promise<Buffer> {
    await this.button("Download").click();
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(new RegExp(`^${kind}`)).click()]);
    await this.page.keyboard.press("Escape");
    return readFile(await file.path());
  }

  /** The map's RGBA bytes, after the next frame. */
  async pixels(): Promise<Buffer> {
    const bytes = await this.map.evaluate(async (canvas: HTMLCanvasElement) => {
      await new Promise(requestAnimationFrame);
      const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    });
    return Buffer.from(bytes, "base64");
  }
}

/** One user's browser, with its own storage. */
export class Visitor {
  private readonly faults: string[] = [];

  constructor(
    readonly context: BrowserContext,
    private readonly address: string,
  ) {
    context.setDefaultTimeout(60_000);
    context.on("weberror", (error) => this.faults.push(String(error.error().stack)));
    // Chromium reports here whatever the Content-Security-Policy blocks.
    context.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    context.on(
      "request",
      (request) => request.url().startsWith(address) || this.faults.push(`requested ${request.url()}`),
    );
  }

  /** Takes a link, or only its fragment. */
  async open(link = ""): Promise<Tab> {
    const tab = new Tab(await this.context.newPage());
    await tab.page.goto(new URL(link, this.address).href);
    await tab.settled();
    return tab;
  }

  /** Fails if a page logged an error, or asked for anything outside the site. */
  async leave() {
    await this.context.close();
    assert.deepEqual(this.faults, []);
  }
}

export async function startBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  // Not at the root, as on most static hosts.
  const { server, address } = await serveFolder(siteFolder, 0, "/games/ecotone/");
  return {
    visit: async (options: BrowserContextOptions = {}) =>
      new Visitor(await browser.newContext({ viewport: { width: 900, height: 560 }, ...options }), address),
    pageCpuSeconds: async () => {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
    },
    stop: async () => {
      await browser.close();
      server.close();
    },
  };
}

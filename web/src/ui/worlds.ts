import { starter } from "../editor/presets.ts";
import { type Engine, problemOf } from "../engine/engine.ts";
import type { Catalog, WorldSpec } from "../engine/protocol.ts";
import { type Draft, Drafts } from "../state/drafts.ts";
import { linkPrefix, readFragment } from "../state/link.ts";
import { newWorld } from "../state/spec.ts";
import type { Store } from "../state/store.ts";
import { part } from "./dom.ts";
import { titleOf } from "./gallery.ts";
import type { Notice } from "./notice.ts";

/** Each preset's short recipe, by name. */
export async function makeStarters(engine: Engine, catalog: Catalog): Promise<Map<string, string>> {
  const entries = catalog.presets.map(async (preset) => {
    const info = await engine.ask("check", { text: `extends = "${preset.name}"` });
    return [preset.name, starter(preset, info, catalog)] as const;
  });
  return new Map(await Promise.all(entries));
}

/** Opens presets, drafts and links, and keeps every change as a draft. */
export class Worlds {
  readonly drafts = new Drafts();

  constructor(
    private readonly store: Store,
    private readonly starters: Map<string, string>,
    private readonly notice: Notice,
  ) {
    store.changed.listen((change) => {
      if (change === "typed" || change === "edited" || change === "rewound") notice.closeHint();
      const wasFailing = this.drafts.failing;
      if (change === "ticked") this.drafts.saveTick(store.spec);
      else if (change !== "opened") this.drafts.save(store.spec);
      if (change !== "ticked") part("world-name").textContent = titleOf(store.spec);
      if (this.drafts.failing && !wasFailing) {
        notice.say(
          "This browser's storage is full or switched off, so your changes will not outlast the page. Download the recipe to keep it.",
          { warning: true },
        );
      }
    });
    addEventListener("hashchange", () => void this.openLink());
    addEventListener("beforeunload", (event) => {
      if (this.drafts.failing) event.preventDefault();
    });
  }

  /** Opens the address's link, or else what the user had, or else this preset. */
  async start(preset: string) {
    const restored = this.drafts.restore();
    if (await this.openLink()) return;
    if (restored) this.store.open(restored);
    else this.replace(newWorld(this.starters.get(preset) ?? ""));
  }

  openPreset(name: string) {
    this.open(newWorld(this.starters.get(name) ?? ""));
  }

  open(spec: WorldSpec, draft?: Draft) {
    const kept = this.drafts.openId;
    this.notice.close();
    this.replace(spec, draft);
    if (kept) this.notice.say("What you had open is kept under Your drafts, in the menu of worlds.");
  }

  private replace(spec: WorldSpec, draft?: Draft) {
    this.drafts.open(spec, draft);
    this.store.open(spec);
  }

  private async openLink(): Promise<boolean> {
    const fragment = location.hash;
    if (!fragment.startsWith(linkPrefix)) return false;
    // A reload must show the user's later changes, and not the link again.
    history.replaceState(null, "", location.pathname + location.search);
    try {
      this.open(await readFragment(fragment));
      return true;
    } catch (error) {
      this.notice.say(`This link was not opened: ${problemOf(error).message}.`, { warning: true });
      return false;
    }
  }
}

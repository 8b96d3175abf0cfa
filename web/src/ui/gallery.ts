import { findEntry, outline } from "../editor/outline.ts";
import { basesOf } from "../editor/presets.ts";
import { Engine } from "../engine/engine.ts";
import type { Catalog, Preset, WorldSpec } from "../engine/protocol.ts";
import { Picture } from "../map/picture.ts";
import type { Draft, Drafts } from "../state/drafts.ts";
import { newWorld } from "../state/spec.ts";
import { button, dialog, make, part } from "./dom.ts";

export interface GalleryActions {
  openPreset(name: string): void;
  openDraft(draft: Draft): void;
}

const thumbnail = { width: 336, height: 189 };
/** The order of a tour, from the most to do to the simplest. Any others follow. */
const order = [
  "frontier",
  "empire",
  "continents",
  "living",
  "archipelago",
  "pangaea",
  "skirmish",
  "classic",
  "endless",
];

/** A recipe has no name, so it goes by what it extends. */
export const titleOf = ({ text }: WorldSpec) => basesOf(text)[0]?.slice(0, 40) ?? "my recipe";

function summaryOf({ spec, saved }: Draft): string {
  const seed = findEntry(outline(spec.text), "world", "seed");
  return [
    seed ? `seed ${spec.text.slice(seed.from, seed.to).slice(0, 22)}` : "",
    `${spec.text.split("\n").length} lines`,
    spec.events.length > 0 ? `${spec.events.length} placed` : "",
    new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The dialog of presets and drafts. */
export class Gallery {
  private readonly box = dialog("gallery");
  private readonly undrawn = new Map<Preset, HTMLCanvasElement>();

  constructor(
    module: WebAssembly.Module,
    catalog: Catalog,
    private readonly drafts: Drafts,
    private readonly actions: GalleryActions,
  ) {
    const rank = ({ name }: Preset) => [...order, name].indexOf(name);
    part("presets").append(...catalog.presets.toSorted((a, b) => rank(a) - rank(b)).map((preset) => this.card(preset)));
    const engine = new Engine(module);
    button("open-gallery").onclick = () => {
      this.listDrafts();
      this.box.showModal();
      // A card works without its picture, and the next opening draws those that are missing.
      this.drawThumbnails(engine).catch(() => undefined);
    };
    this.box.onclose = () => {
      engine.stop();
    };
  }

  private card(preset: Preset): HTMLElement {
    const canvas = make("canvas", { ...thumbnail, ariaHidden: "true" });
    this.undrawn.set(preset, canvas);
    const onclick = () => {
      this.box.close();
      this.actions.openPreset(preset.name);
    };
    return make(
      "button",
      { className: "card", onclick },
      canvas,
      make("b", {}, preset.name),
      make("span", {}, preset.summary),
    );
  }

  private async drawThumbnails(engine: Engine) {
    for (const [preset, canvas] of this.undrawn) {
      const world = newWorld(`extends = "${preset.name}"`);
      const { size, spacing } = (await engine.ask("load", { world })).recipe.grid;
      const cells = size ?? { width: 160, height: 90 };
      const scale = Math.ceil(thumbnail.width / (cells.width * spacing.x));
      const picture = new Picture(world, { region: { x: 0, y: 0, ...cells }, scale, layer: "", text: false });
      await picture.draw([engine], "thumbnail", 1);
      const height = (picture.canvas.height * thumbnail.width) / picture.canvas.width;
      const top = Math.min((thumbnail.height - height) / 2, 0);
      canvas.getContext("2d")?.drawImage(picture.canvas, 0, top, thumbnail.width, thumbnail.height - 2 * top);
      this.undrawn.delete(preset);
    }
    engine.stop();
  }

  private listDrafts() {
    const drafts = this.drafts.list();
    part("drafts-section").hidden = drafts.length === 0;
    part("drafts").replaceChildren(...drafts.map((draft) => this.draftRow(draft)));
  }

  private draftRow(draft: Draft): HTMLElement {
    const title = titleOf(draft.spec);
    const isOpen = draft.id === this.drafts.openId;
    const open = make(
      "button",
      { className: "draft" },
      make("b", {}, isOpen ? `${title} (open)` : title),
      make("span", {}, summaryOf(draft)),
    );
    open.onclick = () => {
      this.box.close();
      if (!isOpen) this.actions.openDraft(draft);
    };
    const remove = make("button", { className: "quiet" }, "Delete");
    const row = make("li", {}, open, remove);
    remove.onblur = () => (remove.textContent = "Delete");
    remove.onclick = () => {
      if (remove.textContent === "Delete") {
        remove.textContent = "Really delete?";
        return;
      }
      this.drafts.remove(draft.id);
      this.box.querySelector("button")?.focus();
      row.remove();
    };
    return row;
  }
}

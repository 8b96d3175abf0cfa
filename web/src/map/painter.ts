import type { Engine } from "../engine/engine.ts";
import type { Region, WorldSpec } from "../engine/protocol.ts";
import { Signal } from "../state/signal.ts";
import type { Camera } from "./camera.ts";
import { DraftScale } from "./draft-scale.ts";
import { Picture } from "./picture.ts";

/** Cells drawn beyond the view, since a picture's outermost ones are cropped. */
const margin = 3;
const mostSharpPixels = 5e6;
const backdropPixels = 3e5;
/** A worker cannot be interrupted, so a band must not take much longer than a frame. */
const bandPixels = 1e5;
const editFrameMilliseconds = 80;
const tickFrameMilliseconds = 220;

const cellsIn = ({ width, height }: Region) => width * height;
const scaleFor = (region: Region, pixels: number) => Math.max(1, Math.floor(Math.sqrt(pixels / cellsIn(region))));
const contains = (outer: Region, inner: Region) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

/**
 * Draws the view in three passes: a draft that keeps up with the user, then the sharp picture, then
 * a coarse backdrop of the land around, which shows while the view moves.
 */
export class Painter {
  readonly painted = new Signal();
  /** Empty for the terrain. */
  layer = "";
  private views: Picture[] = [];
  private backdrop?: Picture;
  private speeds = { edit: new DraftScale(), tick: new DraftScale() };
  private lastDraft = "";

  constructor(private readonly camera: Camera) {}

  /** From the back to the front. */
  get pictures(): Picture[] {
    return this.backdrop ? [this.backdrop, ...this.views] : this.views;
  }

  clear() {
    this.views = [];
    this.backdrop = undefined;
    this.speeds = { edit: new DraftScale(), tick: new DraftScale() };
    this.painted.emit();
  }

  /** Does nothing if the view is covered already. `loadTime` is how long the world took to make. */
  async draft(world: WorldSpec, engines: Engine[], loadTime: number) {
    if (this.views.some((picture) => this.covers(picture, world))) return;
    const previous = this.views.at(-1);
    const edited = previous?.world.text !== world.text;
    const ticked = !edited && previous.world !== world;
    // After an edit, each further worker would first have to generate the world too.
    const workers = edited ? engines.slice(0, 1) : engines;
    const speed = ticked ? this.speeds.tick : this.speeds.edit;
    const time = ticked ? tickFrameMilliseconds : Math.max(editFrameMilliseconds - loadTime, 30, loadTime / 2);
    const region = this.camera.region(margin);
    const sharp = this.sharpScale(region);
    const picture = this.begin(
      world,
      region,
      this.layer ? Math.min(sharp, scaleFor(region, 5e5)) : speed.choose(cellsIn(region), time, sharp),
    );

    const started = performance.now();
    await picture.draw(workers, "draft", workers.length);
    // A first frame also makes textures, so it says little about the next.
    const options = JSON.stringify(picture.options);
    if (options === this.lastDraft && !this.layer && (edited || ticked))
      speed.record(picture.options.scale, cellsIn(region), performance.now() - started);
    this.lastDraft = options;

    const kept = this.views.filter((each) => this.shows(each, world)).slice(-2);
    this.views = [picture, ...kept].sort((a, b) => a.options.scale - b.options.scale);
    if (edited || this.backdrop?.options.layer !== picture.options.layer) this.backdrop = undefined;
    this.painted.emit();
  }

  /** Returns whether it finished. */
  async sharpen(world: WorldSpec, engines: Engine[], proceed: () => boolean): Promise<boolean> {
    const region = this.camera.region(margin);
    const scale = this.sharpScale(region);
    if (this.views.some((each) => each.options.scale === scale && this.covers(each, world))) return true;
    const picture = this.begin(world, region, scale);
    this.views = [...this.views.filter((each) => each.complete).slice(-3), picture];
    await picture.draw(engines, "sharp", this.bandsOf(picture), () => {
      this.painted.emit();
      return proceed();
    });
    if (picture.complete) this.views = [picture];
    this.painted.emit();
    return picture.complete;
  }

  async surround(world: WorldSpec, engines: Engine[], proceed: () => boolean) {
    const region = this.camera.region(margin, this.camera.zoom < 4 ? 1.5 : 3);
    const known = [this.backdrop, ...this.views].some(
      (each) => each && this.shows(each, world) && contains(each.options.region, region),
    );
    if (known) return;
    const picture = this.begin(world, region, Math.min(scaleFor(region, backdropPixels), this.sharpScale(region)));
    await picture.draw(engines, "backdrop", 2 * this.bandsOf(picture), proceed);
    if (picture.complete) this.backdrop = picture;
    this.painted.emit();
  }

  private begin(world: WorldSpec, region: Region, scale: number): Picture {
    return new Picture(world, { region, scale, layer: this.layer, text: false });
  }

  private bandsOf({ options: { region, scale } }: Picture): number {
    return Math.ceil((cellsIn(region) * scale ** 2) / bandPixels);
  }

  private sharpScale(region: Region): number {
    return Math.min(Math.ceil(this.camera.zoom * Math.min(devicePixelRatio, 2)), scaleFor(region, mostSharpPixels));
  }

  private shows(picture: Picture, world: WorldSpec): boolean {
    return picture.complete && picture.world === world && picture.options.layer === this.layer;
  }

  private covers(picture: Picture, world: WorldSpec): boolean {
    return this.shows(picture, world) && contains(picture.options.region, this.camera.region(margin - 1));
  }
}

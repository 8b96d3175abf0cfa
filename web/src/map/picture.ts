import type { Engine } from "../engine/engine.ts";
import type { Band, Legend, PictureOptions, Point, WorldSpec } from "../engine/protocol.ts";

/** A picture of a region, whose bands come from one or more workers. Missing ones are transparent. */
export class Picture {
  readonly canvas = new OffscreenCanvas(1, 1);
  corner: Point = { x: 0, y: 0 };
  legend: Legend | null = null;
  complete = false;
  private sized = false;

  constructor(
    readonly world: WorldSpec,
    readonly options: PictureOptions,
  ) {}

  /** `proceed` is called after each band, and may abandon the rest. */
  async draw(engines: Engine[], slot: string, bands: number, proceed: () => boolean = () => true) {
    const { world, options } = this;
    let asked = 0;
    const work = async (engine: Engine) => {
      while (asked < bands) {
        this.add(await engine.ask("draw", { world, slot, options, band: asked++, bands }));
        if (!proceed()) break;
      }
    };
    await Promise.all(engines.map(work));
    this.complete = asked === bands;
  }

  private add({ size, corner, top, legend, bytes }: Band) {
    if (!this.sized) Object.assign(this.canvas, size);
    this.sized = true;
    this.corner = corner;
    this.legend = legend;
    if (bytes.length === 0) return;
    this.canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(bytes.buffer), size.width), 0, top);
  }
}

import type { Grid, Point, Region, Size } from "../engine/protocol.ts";
import { Signal } from "../state/signal.ts";

const closestZoom = 96;
const infiniteZoom = { usual: 8, furthest: 2 };
/** Keeps the edge of the view within the cells that an infinite world has. */
const furthestCell = 2e9;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** Which part of the map is on the screen. Screen positions are in CSS pixels. */
export class Camera {
  readonly moved = new Signal();
  grid: Grid = { shape: "square", size: null, wrapsX: false, wrapsY: false, spacing: { x: 1, y: 1 } };
  centre: Point = { x: 0, y: 0 };
  /** Pixels between neighbouring cells. */
  zoom = infiniteZoom.usual;
  screen: Size = { width: 1, height: 1 };

  /** The distance after which the map repeats; 0 where it does not. */
  get period(): Point {
    const { size, wrapsX, wrapsY, spacing } = this.grid;
    return { x: size && wrapsX ? size.width * spacing.x : 0, y: size && wrapsY ? size.height * spacing.y : 0 };
  }

  toMap({ x, y }: Point): Point {
    return {
      x: this.centre.x + (x - this.screen.width / 2) / this.zoom,
      y: this.centre.y + (y - this.screen.height / 2) / this.zoom,
    };
  }

  toScreen({ x, y }: Point): Point {
    return {
      x: (x - this.centre.x) * this.zoom + this.screen.width / 2,
      y: (y - this.centre.y) * this.zoom + this.screen.height / 2,
    };
  }

  /** What to add to the positions of the map to get each copy of it that may be in view. */
  copies(): Point[] {
    const along = (period: number, pixels: number) => {
      const count = period > 0 ? Math.min(Math.ceil(pixels / this.zoom / period / 2) + 1, 8) : 0;
      return Array.from({ length: 2 * count + 1 }, (_, index) => (index - count) * period);
    };
    return along(this.period.x, this.screen.width).flatMap((x) =>
      along(this.period.y, this.screen.height).map((y) => ({ x, y })),
    );
  }

  /** The cells in a view `times` as wide and high as this one, with a margin. Each comes once. */
  region(margin: number, times = 1): Region {
    const { size, wrapsX, wrapsY, spacing } = this.grid;
    const span = (centre: number, pixels: number, pitch: number, count: number | undefined, wraps: boolean) => {
      const half = (times * pixels) / this.zoom / 2;
      const first = Math.floor((centre - half) / pitch) - margin;
      const last = Math.ceil((centre + half) / pitch) + margin;
      if (count === undefined) return [first, last] as const;
      if (!wraps) return [clamp(first, 0, count - 1), clamp(last, 0, count - 1)] as const;
      return last - first >= count + 2 * margin ? ([-margin, count - 1 + margin] as const) : ([first, last] as const);
    };
    const [x, right] = span(this.centre.x, this.screen.width, spacing.x, size?.width, wrapsX);
    const [y, bottom] = span(this.centre.y, this.screen.height, spacing.y, size?.height, wrapsY);
    return { x, y, width: right - x + 1, height: bottom - y + 1 };
  }

  resize(screen: Size) {
    this.screen = screen;
    this.lookAt(this.centre, this.zoom);
  }

  fit() {
    const { size, spacing } = this.grid;
    const middle = size
      ? { x: ((size.width - 1) / 2) * spacing.x, y: ((size.height - 1) / 2) * spacing.y }
      : { x: 0, y: 0 };
    this.lookAt(middle, this.fittingZoom());
  }

  pan(pixels: Point) {
    this.lookAt({ x: this.centre.x - pixels.x / this.zoom, y: this.centre.y - pixels.y / this.zoom }, this.zoom);
  }

  /** The land at the screen position `around` stays where it is. */
  zoomBy(factor: number, around: Point = this.toScreen(this.centre)) {
    const fixed = this.toMap(around);
    const zoom = this.allowedZoom(this.zoom * factor);
    const towards = (from: number, to: number) => to + ((from - to) * this.zoom) / zoom;
    this.lookAt({ x: towards(this.centre.x, fixed.x), y: towards(this.centre.y, fixed.y) }, zoom);
  }

  lookAt(centre: Point, zoom: number) {
    const { size, spacing } = this.grid;
    const keep = (value: number, period: number, count: number | undefined, pitch: number) => {
      if (period > 0) return value - Math.floor(value / period) * period;
      return count === undefined
        ? clamp(value, -furthestCell * pitch, furthestCell * pitch)
        : clamp(value, 0, (count - 1) * pitch);
    };
    this.centre = {
      x: keep(centre.x, this.period.x, size?.width, spacing.x),
      y: keep(centre.y, this.period.y, size?.height, spacing.y),
    };
    this.zoom = this.allowedZoom(zoom);
    this.moved.emit();
  }

  private fittingZoom(): number {
    const { size, spacing, wrapsX } = this.grid;
    if (!size) return infiniteZoom.usual;
    const across = this.screen.width / ((size.width + (wrapsX ? 0 : 2)) * spacing.x);
    return Math.min(across, this.screen.height / ((size.height + 2) * spacing.y));
  }

  private allowedZoom(zoom: number): number {
    // Below one pixel a cell, a view of a huge map would hold too many cells to draw.
    const furthest = this.grid.size ? Math.max(0.7 * this.fittingZoom(), 1) : infiniteZoom.furthest;
    return Math.min(Math.max(zoom, furthest), closestZoom);
  }
}

/** Few and far apart, because a worker makes new textures at each change of scale. */
const scales = [1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const guessedMillisecondsPerPixel = 0.0006;

/** Learns how long this machine takes to draw, and picks the finest scale that it has time for. */
export class DraftScale {
  private readonly millisecondsPerCell = new Map<number, number>();

  choose(cells: number, milliseconds: number, sharpScale: number): number {
    let chosen = 1;
    let perPixel = guessedMillisecondsPerPixel;
    for (const scale of scales) {
      const cost = this.millisecondsPerCell.get(scale) ?? perPixel * scale ** 2;
      if (this.millisecondsPerCell.has(scale)) perPixel = cost / scale ** 2;
      if (cost * cells <= milliseconds) chosen = scale;
    }
    return Math.min(chosen, sharpScale);
  }

  record(scale: number, cells: number, milliseconds: number) {
    // Lets a scale that was slow only for a moment be tried again.
    for (const [other, cost] of this.millisecondsPerCell) this.millisecondsPerCell.set(other, 0.995 * cost);
    const cost = milliseconds / cells;
    this.millisecondsPerCell.set(scale, 0.3 * cost + 0.7 * (this.millisecondsPerCell.get(scale) ?? cost));
  }
}

import type { Point, WorldState } from "../engine/protocol.ts";
import type { Camera } from "./camera.ts";
import type { Painter } from "./painter.ts";
import type { Picture } from "./picture.ts";

/** What is drawn over the land. */
export interface Marks {
  /** The outline of the cell that is explained. */
  selection: Point[];
  /** The ends of a line that is being dragged. */
  line: Point[];
  /** Shows where Enter acts. */
  crosshair: boolean;
}

/** More names than this would hide the map. */
const mostLabels = 24;

/** Puts the pictures and the marks on the screen. It never waits for a worker. */
export class MapView {
  /** Their names show with the next picture. */
  sources: WorldState["sources"] = [];
  private readonly marks: Marks = { selection: [], line: [], crosshair: false };
  private readonly context: CanvasRenderingContext2D;
  private requested = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly painter: Painter,
  ) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    const measure = () => {
      camera.resize({ width: Math.max(canvas.clientWidth, 1), height: Math.max(canvas.clientHeight, 1) });
    };
    measure();
    new ResizeObserver(measure).observe(canvas);
    for (const signal of [camera.moved, painter.painted]) {
      signal.listen(() => {
        this.mark({});
      });
    }
  }

  mark(marks: Partial<Marks>) {
    Object.assign(this.marks, marks);
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame(() => {
      this.requested = false;
      this.draw();
    });
  }

  private draw() {
    const { canvas, context, camera } = this;
    const width = Math.round(camera.screen.width * devicePixelRatio);
    const height = Math.round(camera.screen.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    const copies = camera.copies();
    for (const picture of this.painter.pictures) {
      for (const offset of copies) this.drawPicture(picture, offset);
    }
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const offset of copies) {
      const onScreen = ({ x, y }: Point) => camera.toScreen({ x: x + offset.x, y: y + offset.y });
      this.stroke(this.marks.selection.map(onScreen));
      if (this.sources.length > mostLabels) continue;
      for (const { kind, at } of this.sources) this.drawLabel(kind.replaceAll("_", " ").slice(0, 40), onScreen(at));
    }
    this.stroke(this.marks.line.map((point) => camera.toScreen(point)));
    if (this.marks.crosshair) this.drawCrosshair(camera.toScreen(camera.centre));
  }

  private drawPicture({ canvas, corner, options }: Picture, offset: Point) {
    const { size, wrapsX, wrapsY } = this.camera.grid;
    const { region, scale } = options;
    // A layer's picture has a ragged rim, which is right only at the border of the map.
    const crop = (atBorder: boolean) => (atBorder ? 0 : Math.ceil(1.2 * scale));
    const left = crop(size !== null && !wrapsX && region.x === 0);
    const top = crop(size !== null && !wrapsY && region.y === 0);
    const width = canvas.width - left - crop(!wrapsX && region.x + region.width === size?.width);
    const height = canvas.height - top - crop(!wrapsY && region.y + region.height === size?.height);
    if (width <= 0 || height <= 0) return;
    const at = this.camera.toScreen({ x: corner.x + offset.x + left / scale, y: corner.y + offset.y + top / scale });
    const stretch = (this.camera.zoom * devicePixelRatio) / scale;
    const [x, y] = [Math.round(at.x * devicePixelRatio), Math.round(at.y * devicePixelRatio)];
    this.context.drawImage(canvas, left, top, width, height, x, y, width * stretch, height * stretch);
  }

  /** Light on dark, so that it shows on any land. */
  private stroke(points: Point[]) {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.closePath();
    context.lineJoin = "round";
    for (const style of [
      { strokeStyle: "#10141c", lineWidth: 5 },
      { strokeStyle: "#ffffff", lineWidth: 2 },
    ]) {
      Object.assign(context, style);
      context.stroke();
    }
  }

  private drawCrosshair({ x, y }: Point) {
    for (const reach of [-1, 1]) {
      this.stroke([6, 16].map((distance) => ({ x: x + reach * distance, y })));
      this.stroke([6, 16].map((distance) => ({ x, y: y + reach * distance })));
    }
  }

  private drawLabel(text: string, { x, y }: Point) {
    const { context } = this;
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const width = context.measureText(text).width + 16;
    const middle = y + 0.6 * this.camera.zoom + 14;
    context.beginPath();
    context.roundRect(x - width / 2, middle - 10, width, 20, 10);
    context.fillStyle = "#10141ccc";
    context.fill();
    context.fillStyle = "#ffffff";
    context.fillText(text, x, middle);
  }
}

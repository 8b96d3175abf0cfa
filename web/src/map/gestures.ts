import type { Point } from "../engine/protocol.ts";
import type { Camera } from "./camera.ts";
import type { MapView } from "./map-view.ts";

export interface MapTool {
  /** Whether a drag draws a line, and does not pan. */
  readonly drawsLines: boolean;
  /** Takes one position on the map, or the two ends of a line. */
  use(points: Point[]): void;
}

export const zoomStep = 1.5;
/** A pointer that moves fewer pixels than this has clicked. */
const clickSlack = 6;

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** The mouse, and one or two fingers. */
export function followPointers(canvas: HTMLCanvasElement, camera: Camera, view: MapView, tool: MapTool) {
  const pointers = new Map<number, Point>();
  let start: Point = { x: 0, y: 0 };
  let gesture: "click" | "pan" | "line" = "click";
  const place = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });

  canvas.onpointerdown = (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    start = place(event);
    gesture = pointers.size > 1 || event.button === 1 ? "pan" : "click";
    view.mark({ line: [], crosshair: false });
  };

  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    const now = place(event);
    if (!last || (gesture === "click" && distance(start, now) < clickSlack)) return;
    if (gesture === "click") gesture = tool.drawsLines ? "line" : "pan";
    pointers.set(event.pointerId, now);
    if (gesture === "line") {
      view.mark({ line: [camera.toMap(start), camera.toMap(now)] });
      return;
    }
    camera.pan({ x: (now.x - last.x) / pointers.size, y: (now.y - last.y) / pointers.size });
    const other = [...pointers.values()].find((point) => point !== now);
    if (!other) return;
    camera.zoomBy(distance(now, other) / Math.max(distance(last, other), 1), {
      x: (now.x + other.x) / 2,
      y: (now.y + other.y) / 2,
    });
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    view.mark({ line: [] });
    if (event.type === "pointercancel" || gesture === "pan") return;
    tool.use((gesture === "line" ? [start, place(event)] : [start]).map((point) => camera.toMap(point)));
  };

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small steps, with Ctrl.
    const steps = Math.max(-1, Math.min(pixels / (event.ctrlKey ? 40 : 200), 1));
    camera.zoomBy(zoomStep ** -steps, place(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** The arrows move the land under a crosshair, and Enter uses the tool there. */
export function followKeys(canvas: HTMLCanvasElement, camera: Camera, view: MapView, tool: MapTool) {
  canvas.onfocus = canvas.onblur = () => {
    view.mark({ crosshair: canvas.matches(":focus-visible") });
  };
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const x = Number(key === "ArrowLeft") - Number(key === "ArrowRight");
    const y = Number(key === "ArrowUp") - Number(key === "ArrowDown");
    const step = event.shiftKey ? Math.max(120, camera.zoom) : camera.zoom;
    if (x !== 0 || y !== 0) camera.pan({ x: x * step * camera.grid.spacing.x, y: y * step * camera.grid.spacing.y });
    else if (key === "+" || key === "=") camera.zoomBy(zoomStep);
    else if (key === "-") camera.zoomBy(1 / zoomStep);
    else if (key === "0") camera.fit();
    else if (key === "Enter" || key === " ") tool.use([camera.centre]);
    else return;
    event.preventDefault();
    view.mark({ crosshair: true });
  };
}

import type { WorldSpec } from "../engine/protocol.ts";
import type { Camera } from "../map/camera.ts";
import type { Runner } from "../map/runner.ts";
import { button, part } from "./dom.ts";
import type { Notice } from "./notice.ts";
import type { Tools } from "./tools.ts";

/** The preset that a newcomer sees first. The positions below are on its own seed. */
export const firstPreset = "frontier";

/** A dry valley whose river, once dammed, finds another way to the sea. */
const valley = { centre: { x: 32, y: 62 }, cellsAcross: 46 };
const steps = [
  { kind: "fortress", label: "Build a fortress here", at: { x: 21.5, y: 66.6 } },
  { kind: "dam", label: "Now dam its river", at: { x: 30, y: 66 } },
];

/** Two buttons on the first map, which show what the land can do. */
export class Guide {
  private step?: (typeof steps)[number];
  private leading = false;

  constructor(
    private readonly firstText: string,
    private readonly camera: Camera,
    runner: Runner,
    tools: Tools,
    notice: Notice,
  ) {
    button("guide").onclick = () => {
      const { step } = this;
      this.step = undefined;
      if (step) void tools.apply([step.at], { verb: "add", kind: step.kind });
    };
    camera.moved.listen(() => {
      this.place();
    });
    runner.loaded.listen(({ spec }) => {
      const following =
        spec.text === firstText &&
        spec.events.every((event, index) => event.verb === "add" && event.kind === steps[index]?.kind);
      if (this.leading && following && spec.events.length === steps.length) {
        notice.hint("A lake rises, and the farms lose their river. Click a cell to see why.");
      }
      this.step = following ? steps[spec.events.length] : undefined;
      this.leading = this.step !== undefined;
      this.place();
    });
  }

  /** Shows the valley if this is the first map, and otherwise the whole map. */
  frame(spec: WorldSpec) {
    const { width, height } = this.camera.screen;
    if (spec.text !== this.firstText) this.camera.fit();
    else
      this.camera.lookAt(valley.centre, Math.max(Math.round(Math.min(width, 1.15 * height) / valley.cellsAcross), 9));
  }

  private place() {
    const guide = button("guide");
    const at = this.step && this.camera.toScreen(this.step.at);
    const { width, height } = this.camera.screen;
    const hidden = !at || at.x < 0 || at.y < 0 || at.x > width || at.y > height;
    if (hidden && document.activeElement === guide) part("map").focus();
    guide.hidden = hidden;
    if (!at) return;
    part("guide-label").textContent = this.step?.label ?? "";
    guide.style.translate = `${at.x}px ${at.y}px`;
  }
}

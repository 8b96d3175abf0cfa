import type { Runner } from "../map/runner.ts";
import { mostTicks } from "../state/spec.ts";
import type { Store } from "../state/store.ts";
import { button, part } from "./dom.ts";
import type { Notice } from "./notice.ts";

const ticksPerSecond = 28;
/** A slow machine skips no more than this, so that the change can still be followed. */
const mostTicksPerFrame = 8;
const shortestFrameMilliseconds = 70;
/** Long enough for farms to grow, a lake to fill, and the old banks to dry. */
const ticksToAnswer = 140;

/** Runs the world's time, one frame after the other, and has the buttons that turn it back. */
export class Clock {
  private until = 0;
  private lastFrame = 0;
  private timer = 0;

  constructor(
    private readonly store: Store,
    runner: Runner,
    private readonly notice: Notice,
  ) {
    button("play").onclick = () => {
      this.runUntil(this.playing ? 0 : mostTicks);
      this.next();
    };
    button("undo").onclick = () => {
      store.undo();
    };
    button("start-over").onclick = () => {
      store.startOver();
    };
    store.changed.listen((change) => {
      if (change === "opened" || change === "rewound") this.runUntil(0);
      if (change === "placed") this.runUntil(Math.max(this.until, store.spec.tick + ticksToAnswer - 1));
      this.show();
    });
    runner.checked.listen(({ problem }) => {
      if (problem) this.runUntil(0);
    });
    runner.activity.listen((activity) => {
      if (activity === "refining" && runner.shown?.spec.tick === store.spec.tick) this.next();
    });
  }

  private get playing(): boolean {
    return this.store.spec.tick < this.until;
  }

  private runUntil(tick: number) {
    if (!this.playing) this.lastFrame = performance.now();
    this.until = Math.min(tick, mostTicks);
    this.show();
  }

  private next() {
    clearTimeout(this.timer);
    if (this.store.spec.tick === mostTicks) {
      this.notice.hint(
        `The playground stops at tick ${mostTicks.toLocaleString("en")}. Start over, or download the save and run it on.`,
      );
    }
    const advance = () => {
      if (!this.playing) return;
      const due = Math.ceil(((performance.now() - this.lastFrame) * ticksPerSecond) / 1000);
      this.lastFrame = performance.now();
      this.store.advance(Math.min(due, mostTicksPerFrame, this.until - this.store.spec.tick));
    };
    this.timer = window.setTimeout(advance, this.lastFrame + shortestFrameMilliseconds - performance.now());
  }

  private show() {
    const { events, tick } = this.store.spec;
    button("play").classList.toggle("playing", this.playing);
    part("play-label").textContent = this.playing ? "Pause" : "Play";
    // Not `disabled`, which would drop the keyboard's focus.
    button("undo").ariaDisabled = String(events.length === 0);
    button("start-over").ariaDisabled = String(tick === 0);
  }
}

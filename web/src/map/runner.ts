import { Engine, problemOf, Stopped } from "../engine/engine.ts";
import { EngineError, type Problem, type WorldInfo, type WorldSpec } from "../engine/protocol.ts";
import { Signal } from "../state/signal.ts";
import type { Painter } from "./painter.ts";

export interface Shown {
  spec: WorldSpec;
  info: WorldInfo;
}

/** `working`: a new world is on its way. `refining`: it is on the screen, but not yet sharp. */
export type Activity = "working" | "refining" | "idle";

/** The sharp picture waits this long for the user to carry on. */
const restMilliseconds = 180;
/** Work on a text that has since changed is ended after this long. */
const patienceMilliseconds = 1000;
/** A world that takes longer to make may be large, so it is kept to one worker. */
const quickMilliseconds = 1000;

/** Keeps the workers on the newest world that is wanted, and on the last good one while that fails. */
export class Runner {
  readonly loaded = new Signal<Shown>();
  /** With the text that has the problem. No problem means that this text works. */
  readonly checked = new Signal<{ text: string; problem?: Problem }>();
  readonly layerFailed = new Signal<Problem>();
  readonly activity = new Signal<Activity>();
  shown?: Shown;
  readonly engine: Engine;

  private readonly engines: Engine[];
  private wanted?: WorldSpec;
  private attempted?: WorldSpec;
  private failedText?: string;
  private loadTime = 0;
  private generateTime = 0;
  private dirty = false;
  private running = false;
  private wake?: () => void;

  constructor(
    module: WebAssembly.Module,
    private readonly painter: Painter,
  ) {
    this.engine = new Engine(module);
    const helpers = Math.min(Math.max(navigator.hardwareConcurrency - 2, 1), 3);
    this.engines = [this.engine, ...Array.from({ length: helpers }, () => new Engine(module))];
    setInterval(() => {
      if (this.busyFor > patienceMilliseconds && this.wanted?.text !== this.attempted?.text) this.stopWorkers();
    }, patienceMilliseconds / 4);
  }

  get busyFor(): number {
    return Math.max(...this.engines.map((engine) => engine.busyFor));
  }

  show(spec: WorldSpec) {
    // The failure may have been in a tick that is now undone.
    if (this.wanted && spec.tick < this.wanted.tick) this.failedText = undefined;
    this.wanted = spec;
    this.refresh();
  }

  /** For another world, which the last good map would not stand for. */
  forget() {
    this.shown = this.failedText = this.wanted = this.attempted = undefined;
  }

  retry(spec: WorldSpec) {
    this.failedText = undefined;
    this.show({ ...spec });
  }

  /** Call it when the view or the layer changes. */
  refresh() {
    this.dirty = true;
    this.wake?.();
    if (!this.running) void this.run();
  }

  stop() {
    this.stopWorkers();
    if (this.attempted) this.fail(this.attempted, { message: "You stopped the work on this recipe." });
  }

  private stopWorkers() {
    for (const engine of this.engines) engine.stop();
  }

  private async run() {
    this.running = true;
    while (this.dirty) {
      this.dirty = false;
      try {
        await this.load();
        if (this.shown) await this.paint(this.shown.spec);
      } catch (error) {
        if (error instanceof Stopped) continue;
        if (this.painter.layer && error instanceof EngineError && !error.fatal) this.layerFailed.emit(error.problem);
        else if (this.attempted) this.fail(this.attempted, problemOf(error));
      }
    }
    this.running = false;
    this.activity.emit("idle");
  }

  private async load() {
    const { wanted, shown } = this;
    if (!wanted || wanted === this.attempted) return;
    this.attempted = wanted;
    // While the text has a mistake, the tools and the clock still work on the last good map.
    const broken = wanted.text === this.failedText;
    if (broken && !shown) return;
    const spec = broken && shown ? { ...wanted, text: shown.spec.text } : wanted;
    this.activity.emit("working");
    const started = performance.now();
    try {
      const info = await this.engine.ask("load", { world: spec });
      // Another world was opened meanwhile.
      if (this.attempted !== wanted) return;
      this.loadTime = performance.now() - started;
      if (spec.text !== shown?.spec.text) this.generateTime = this.loadTime;
      this.shown = { spec, info };
      if (!broken) this.failedText = undefined;
      this.checked.emit({ text: spec.text });
      this.loaded.emit(this.shown);
    } catch (error) {
      if (error instanceof Stopped) throw error;
      this.fail(spec, problemOf(error));
    }
  }

  private fail({ text }: WorldSpec, problem: Problem) {
    if (text !== this.shown?.spec.text) this.failedText = text;
    if (!this.shown) this.painter.clear();
    this.checked.emit({ text, problem });
  }

  private async paint(spec: WorldSpec) {
    const engines = this.generateTime < quickMilliseconds ? this.engines : [this.engine];
    const proceed = () => !this.dirty;
    await this.painter.draft(spec, engines, this.loadTime);
    this.activity.emit("refining");
    if (proceed()) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, restMilliseconds);
      });
    }
    if (proceed() && (await this.painter.sharpen(spec, engines, proceed)) && proceed()) {
      await this.painter.surround(spec, engines, proceed);
    }
  }
}

import type { Library } from "./library.ts";
import {
  EngineError,
  type RecipeInfo,
  type WorldEvent,
  type WorldInfo,
  type WorldSpec,
  type WorldState,
} from "./protocol.ts";

const before = (spec: WorldSpec, tick: number) => JSON.stringify(spec.events.filter((event) => event.tick < tick));

/** Brings the library's world to a spec, by the shortest way from the one that it has. */
export class Replay {
  private generated?: { text: string; recipe: RecipeInfo };
  private current?: { spec: WorldSpec; state: WorldState; skipped: string[] };

  constructor(private readonly library: Library) {}

  reach(spec: WorldSpec): WorldInfo {
    if (this.generated?.text !== spec.text) {
      this.generated = { text: spec.text, recipe: this.library.call("generate", { text: spec.text }) as RecipeInfo };
      this.current = undefined;
    }
    const { recipe } = this.generated;
    const last = this.current;
    // If a step fails, the next call starts again from the generated world.
    this.current = undefined;
    const continues =
      last && last.spec.tick <= spec.tick && before(last.spec, last.spec.tick) === before(spec, last.spec.tick);
    const start = continues ? last.spec.tick : 0;
    const skipped = continues ? last.skipped : [];
    let state = continues ? last.state : (this.library.call("rewind") as WorldState);

    let tick = start;
    const stepTo = (end: number) => {
      if (end > tick) state = this.library.call("step", { ticks: end - tick }) as WorldState;
      tick = end;
    };
    for (const event of spec.events.filter((each) => each.tick >= start && each.tick < spec.tick)) {
      stepTo(event.tick);
      skipped.push(...this.queue(event, recipe));
    }
    stepTo(spec.tick);
    this.current = { spec, state, skipped };
    return { recipe, skipped, sources: state.sources, hash: BigInt(state.hash).toString(16).padStart(16, "0") };
  }

  /** Returns why the event was refused, if it was: the recipe may have changed since it was made. */
  private queue(event: WorldEvent, recipe: RecipeInfo): string[] {
    const owned = event.verb !== "remove" && recipe.sources.some((kind) => kind.name === event.kind && kind.owned);
    try {
      this.library.call("queue", { ...event, owner: owned ? 0 : -1 });
      return [];
    } catch (error) {
      if (!(error instanceof EngineError) || error.fatal) throw error;
      return event.verb === "remove" ? [] : [error.message];
    }
  }
}

import type { WorldEvent, WorldSpec } from "../engine/protocol.ts";
import { Signal } from "./signal.ts";
import { mostTicks, newWorld } from "./spec.ts";

/** `opened`: another world took the place of this one. `typed`: more keys are likely to follow. */
export type Change = "opened" | "typed" | "edited" | "placed" | "ticked" | "rewound";

/** The world that the user is working on. */
export class Store {
  readonly changed = new Signal<Change>();
  private current = newWorld("");

  get spec(): WorldSpec {
    return this.current;
  }

  open(spec: WorldSpec) {
    this.update("opened", spec);
  }

  setText(text: string, typed: boolean) {
    this.update(typed ? "typed" : "edited", { text });
  }

  /** Takes one step too, in which the event applies. */
  addEvent(event: WorldEvent) {
    this.update("placed", { events: [...this.spec.events, event], tick: event.tick + 1 });
  }

  advance(ticks: number) {
    this.update("ticked", { tick: Math.min(this.spec.tick + ticks, mostTicks) });
  }

  /** Goes back to just before the last event. */
  undo() {
    const last = this.spec.events.at(-1);
    if (last) this.update("rewound", { events: this.spec.events.slice(0, -1), tick: last.tick });
  }

  startOver() {
    this.update("rewound", { events: [], tick: 0 });
  }

  private update(change: Change, parts: Partial<WorldSpec>) {
    this.current = { ...this.current, ...parts };
    this.changed.emit(change);
  }
}

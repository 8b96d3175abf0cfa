import { problemOf, Stopped } from "../engine/engine.ts";
import type { Cell, Point, RecipeInfo, WorldEvent } from "../engine/protocol.ts";
import type { MapTool } from "../map/gestures.ts";
import type { Runner } from "../map/runner.ts";
import { mostEvents, mostTicks } from "../state/spec.ts";
import type { Store } from "../state/store.ts";
import { button, find, optionGroup, sentence } from "./dom.ts";
import type { Notice } from "./notice.ts";

export interface ToolActions {
  explain(cell: Cell): Promise<void>;
  /** Opens the preset that has every tool. */
  openFrontier(): void;
}

interface Placing {
  verb: "add" | "pulse";
  kind: string;
}

const hints = new Map([
  ["fortress", "Click dry land to build a fortress. Farmland spreads around it."],
  ["dam", "Click a river to dam it, or drag a line across its valley."],
]);

/** What a click on the map does: it explains the cell, or places one of the recipe's sources. */
export class Tools implements MapTool {
  private placing?: Placing;
  private kinds: string[] = [];
  private readonly more = find("tool-more", HTMLSelectElement);

  constructor(
    private readonly store: Store,
    private readonly runner: Runner,
    private readonly notice: Notice,
    private readonly actions: ToolActions,
  ) {
    button("tool-explain").onclick = () => {
      this.choose();
      notice.say("Click a cell to see why it is what it is.");
    };
    for (const kind of hints.keys()) {
      button(`tool-${kind}`).onclick = () => {
        this.offer({ verb: "add", kind });
      };
    }
    this.more.onchange = () => {
      const [verb, ...kind] = this.more.value.split(" ");
      if (verb === "add" || verb === "pulse") this.offer({ verb, kind: kind.join(" ") });
      else this.choose();
    };
    store.changed.listen((change) => {
      if (change === "opened") this.choose();
    });
    runner.loaded.listen(({ info }) => {
      this.list(info.recipe);
    });
  }

  get drawsLines(): boolean {
    return this.placing !== undefined && this.placing.kind !== "fortress";
  }

  use(points: Point[]) {
    void this.apply(points, this.placing);
  }

  async apply(points: Point[], placing?: Placing) {
    const { shown, engine } = this.runner;
    if (!shown) return;
    try {
      const acrossRiver = placing?.kind === "dam" && points.length === 1;
      const route = await engine.ask("locate", { world: shown.spec, points, acrossRiver });
      const [cell] = route;
      if (!cell) {
        if (placing)
          this.notice.say(
            acrossRiver
              ? "There is no river here. Click one, or drag a line to build a dam anywhere."
              : "That is off the map.",
          );
      } else if (placing) {
        const { tick, events } = this.store.spec;
        this.record({ ...placing, route, tick, id: `placed-${events.length + 1}` });
      } else {
        await this.actions.explain(cell);
      }
    } catch (error) {
      if (!(error instanceof Stopped)) this.notice.say(sentence(problemOf(error).message), { warning: true });
    }
  }

  remove(id: string) {
    this.record({ verb: "remove", id, tick: this.store.spec.tick });
  }

  private record(event: WorldEvent) {
    if (this.store.spec.events.length < mostEvents && event.tick < mostTicks) {
      this.notice.close();
      this.store.addEvent(event);
    } else {
      const limits = `${mostEvents} things, or ${mostTicks.toLocaleString("en")} ticks`;
      this.notice.say(`This world has reached the playground's limit of ${limits}. Undo something, or start over.`, {
        warning: true,
      });
    }
  }

  private offer(placing: Placing) {
    const { kind, verb } = placing;
    if (this.kinds.includes(kind)) {
      this.choose(placing);
      const what = verb === "add" ? `to place a ${kind}` : `to strike once with a ${kind}`;
      this.notice.say(
        (verb === "add" ? hints.get(kind) : undefined) ?? `Click ${what}, or drag to lay it along a line.`,
      );
      return;
    }
    const own = this.kinds.length > 0 ? " Its own sources are under More." : "";
    const run = () => {
      this.actions.openFrontier();
    };
    this.notice.say(`This recipe has no [source.${kind}], so its land would not answer one.${own}`, {
      action: { label: "Open frontier, which has", run },
    });
  }

  private choose(placing?: Placing) {
    this.placing = placing;
    const pressed = !placing ? "explain" : placing.verb === "add" && hints.has(placing.kind) ? placing.kind : "";
    for (const name of ["explain", ...hints.keys()]) button(`tool-${name}`).ariaPressed = String(name === pressed);
    this.more.value = placing && !pressed ? `${placing.verb} ${placing.kind}` : "";
    this.more.classList.toggle("pressed", !pressed);
    find("map", HTMLCanvasElement).classList.toggle("placing", placing !== undefined);
  }

  private list({ sources }: RecipeInfo) {
    const kinds = sources.map(({ name }) => name);
    for (const kind of hints.keys()) button(`tool-${kind}`).classList.toggle("lacking", !kinds.includes(kind));
    this.more.hidden = kinds.length === 0;
    if (JSON.stringify(kinds) === JSON.stringify(this.kinds)) return;
    this.kinds = kinds;
    const others = kinds.filter((kind) => !hints.has(kind));
    this.more.replaceChildren(
      new Option("More", ""),
      ...optionGroup("Place", others, "add "),
      ...optionGroup("Strike once", others, "pulse "),
    );
    this.choose(this.placing && kinds.includes(this.placing.kind) ? this.placing : undefined);
  }
}

import { Stopped } from "../engine/engine.ts";
import type { Cell, Choice, Explanation, NamedValue } from "../engine/protocol.ts";
import type { MapView } from "../map/map-view.ts";
import type { Runner } from "../map/runner.ts";
import { button, make, part, shortNumber, swatch } from "./dom.ts";

export interface CellActions {
  showLayer(name: string): void;
  removeSource(id: string): void;
}

const code = (text: string) => make("code", {}, text);

function whyChosen({ name, winner, when, of }: Choice): HTMLElement {
  const reason = when
    ? ["Its rule holds here: ", code(when)]
    : [`No other ${of}'s rule holds here, and this one is the fallback.`];
  return make("p", {}, ...(winner === name ? [] : [`It is turning into ${winner}. `]), ...reason);
}

/** The library writes the fields that lead to a test before it: `land: low: elevation <= flood`. */
function failedTest({ formula, values }: Choice["lost"][number]["failed"][number]): HTMLElement {
  const test = formula.replace(/^([\p{L}\p{N}_]+: )+/u, "");
  const rounded = values.replace(/\d+\.\d{5,}/g, (number) => String(Number(Number(number).toPrecision(4))));
  return make(
    "div",
    { title: `${formula} is ${values}` },
    code(test),
    " ",
    make("span", { className: "muted" }, `(here: ${rounded})`),
  );
}

function lostRules({ lost }: Choice): HTMLElement[] {
  return lost.map(({ name, color, failed }) =>
    make("li", {}, make("b", {}, swatch(color), name), ...failed.map(failedTest)),
  );
}

/** Tells why the chosen cell is what it is, and follows it as the world changes. */
export class CellPanel {
  private cell?: Cell;
  private readonly panel = part("cell");

  constructor(
    private readonly runner: Runner,
    private readonly view: MapView,
    private readonly actions: CellActions,
  ) {
    const dismiss = () => {
      this.close();
      part("map").focus();
    };
    button("cell-close").onclick = dismiss;
    part("stage").addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && this.cell) dismiss();
    });
    runner.loaded.listen(() => void this.update(false));
  }

  async open(cell: Cell) {
    this.cell = cell;
    await this.update(true);
  }

  close() {
    this.cell = undefined;
    this.panel.hidden = true;
    this.view.mark({ selection: [] });
  }

  private async update(announce: boolean) {
    const { cell } = this;
    const { shown, engine } = this.runner;
    if (!cell || !shown) return;
    try {
      const explanation = await engine.ask("explain", { world: shown.spec, cell });
      if (this.cell !== cell) return;
      this.show(explanation);
      if (announce) part("announcer").textContent = `Cell ${cell.x}, ${cell.y} is ${explanation.biome.name}.`;
    } catch (error) {
      // The map has shrunk, so that the cell is off it.
      if (!(error instanceof Stopped)) this.close();
    }
  }

  private show(explanation: Explanation) {
    const { cell, biome, classes, materials, edges, height, values, variables, outline } = explanation;
    this.view.mark({ selection: outline });
    this.panel.hidden = false;
    part("cell-title").replaceChildren(swatch(biome.color), biome.name);
    part("cell-place").textContent = `Cell ${cell.x}, ${cell.y}`;
    const facts: [string, string][] = [
      ["height", shortNumber(height)],
      [
        "ground",
        materials
          .filter(({ value }) => value >= 0.005)
          .map(({ name, value }) => `${name} ${Math.round(100 * value)}%`)
          .join(", "),
      ],
      ["edges", [...new Set(edges)].join(", ")],
    ];
    this.replace("cell-why", [
      whyChosen(biome),
      make(
        "dl",
        {},
        ...facts.filter(([, text]) => text).flatMap(([name, text]) => [make("dt", {}, name), make("dd", {}, text)]),
      ),
      ...classes.flatMap((each) => [make("h3", {}, swatch(each.color), `${each.of}: ${each.name}`), whyChosen(each)]),
    ]);
    this.replace("cell-sources", this.sourceRows(explanation));
    const lost = [biome, ...classes].flatMap(lostRules);
    this.replace("cell-lost", lost.length > 0 ? lost : [make("li", {}, "No rule is ranked higher.")]);
    this.replace(
      "cell-values",
      [...values, ...variables].map((value) => this.valueRow(value)),
    );
  }

  /** Keeps the rows that are the same, so that a running clock takes no focus or click from them. */
  private replace(id: string, rows: HTMLElement[]) {
    const list = part(id);
    const old = [...list.children];
    rows.forEach((row, index) => {
      const before = old[index];
      if (!before) list.append(row);
      else if (before instanceof HTMLElement && row.dataset.key && before.dataset.key === row.dataset.key)
        before.lastChild?.replaceWith(row.lastChild ?? "");
      else if (!before.isEqualNode(row)) before.replaceWith(row);
    });
    for (const spare of old.slice(rows.length)) spare.remove();
  }

  private sourceRows({ sources }: Explanation): HTMLElement[] {
    return Array.from(new Map(sources.map(({ id, kind }) => [id, kind])), ([id, kind]) => {
      const pushes = sources
        .filter((each) => each.id === id)
        .map(({ layer, amount }) => `${layer} ${amount > 0 ? "+" : ""}${shortNumber(amount)}`);
      const onclick = () => {
        this.actions.removeSource(id);
        part("map").focus();
      };
      const remove = make("button", { onclick, ariaLabel: `Remove the ${kind}` }, "Remove");
      const row = make("li", {}, remove, make("span", {}, make("b", {}, kind), ` ${pushes.join(", ")}`));
      row.dataset.key = `${id} ${kind}`;
      return row;
    });
  }

  private valueRow({ name, value }: NamedValue): HTMLElement {
    const onclick = () => {
      this.actions.showLayer(name);
    };
    const row = make(
      "li",
      {},
      make("button", { className: "link", title: "Show it as a layer", onclick }, name),
      make("span", {}, shortNumber(value)),
    );
    row.dataset.key = name;
    return row;
  }
}

import type { Legend, RecipeInfo } from "../engine/protocol.ts";
import type { Painter } from "../map/painter.ts";
import type { Runner } from "../map/runner.ts";
import { cssColor, find, make, optionGroup, part, sentence, shortNumber, swatch } from "./dom.ts";
import type { Notice } from "./notice.ts";

/** The option that opens the box for a formula. No name can be spelt like this. */
const ownFormula = "?";

function legendParts({ keys, ramp, low, high }: Legend): HTMLElement[] {
  if (keys.length > 0) return [make("ul", {}, ...keys.map(({ name, color }) => make("li", {}, swatch(color), name)))];
  const bar = make("div", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${ramp.map(cssColor).join()})`;
  return [
    bar,
    make(
      "div",
      { className: "ends" },
      ...[low, (low + high) / 2, high].map((value) => make("span", {}, shortNumber(value))),
    ),
  ];
}

/** The choice of layer, and its legend. */
export class Layers {
  private readonly select = find("layer", HTMLSelectElement);
  private readonly formula = find("formula", HTMLInputElement);
  private listed = "";
  private legend = "";

  constructor(
    private readonly painter: Painter,
    private readonly runner: Runner,
    notice: Notice,
  ) {
    this.select.onchange = this.formula.onchange = () => {
      notice.close();
      this.apply();
    };
    runner.loaded.listen(({ info }) => {
      this.list(info.recipe);
    });
    runner.layerFailed.listen(({ message }) => {
      notice.say(sentence(`That layer cannot be shown: ${message}`), { warning: true });
      painter.layer = "";
      runner.refresh();
    });
    painter.painted.listen(() => {
      this.showLegend();
    });
  }

  /** Empty for the terrain. */
  choose(layer: string) {
    this.select.value = layer;
    this.apply();
  }

  private apply() {
    this.formula.hidden = this.select.value !== ownFormula;
    this.painter.layer = this.formula.hidden ? this.select.value : this.formula.value.trim();
    this.runner.refresh();
  }

  private list({ values, classes, sections: { influence = [], fields = [], variables = [] } }: RecipeInfo) {
    const groups = Object.entries({
      Cells: ["biome", ...classes.map(({ name }) => name), ...(values.includes("height") ? [] : ["height"])],
      Influence: influence,
      Fields: fields,
      Noise: values.filter((name) => !influence.includes(name) && !fields.includes(name)),
      Variables: variables,
    });
    if (JSON.stringify(groups) === this.listed) return;
    this.listed = JSON.stringify(groups);
    const chosen = this.select.value;
    this.select.replaceChildren(
      new Option("Terrain", ""),
      ...groups.flatMap(([label, names]) => optionGroup(label, names)),
      new Option("A formula…", ownFormula),
    );
    this.select.value = chosen;
    if (this.select.selectedIndex < 0) this.choose("");
  }

  private showLegend() {
    const picture = this.painter.pictures.findLast(({ complete }) => complete);
    const shown = JSON.stringify([picture?.options.layer, picture?.legend]);
    if (shown === this.legend) return;
    this.legend = shown;
    part("legend").hidden = !picture?.legend;
    if (picture?.legend)
      part("legend").replaceChildren(make("h2", {}, picture.options.layer), ...legendParts(picture.legend));
  }
}

import type { Editor } from "../editor/editor.ts";
import { inShowingOrder, type WrittenParam } from "../editor/presets.ts";
import type { NamedValue } from "../engine/protocol.ts";
import { make, part } from "./dom.ts";

/** A recipe may have thousands. */
const mostSliders = 60;

/** Recipes give no ranges, so this guesses one from the value, and from how it is written. */
function rangeAround(value: number, whole: boolean): { min: number; max: number; step: number } {
  const size = Math.abs(value);
  if (size === 0) return { min: -0.5, max: 0.5, step: 0.01 };
  const unit = 10 ** Math.floor(Math.log10(size));
  const reach = size < 1 && size > 0.3 ? 1 : Math.ceil((2.4 * size) / unit) * unit;
  const fine = 10 ** Math.floor(Math.log10(reach / 40));
  const step = whole ? Math.max(fine, 1) : fine;
  return { min: value < 0 ? -reach : whole ? step : 0, max: reach, step };
}

class Slider {
  readonly row: HTMLElement;
  private readonly range = make("input", { type: "range" });
  private readonly number = make("input", { type: "number", step: "any" });
  private whole = false;
  private ranged = false;

  constructor(name: string, index: number, write: (value: string) => void, describe: (text: string) => void) {
    this.range.id = `param-${index}`;
    this.number.ariaLabel = `${name}, as a number`;
    this.row = make(
      "div",
      { className: "slider" },
      make("label", { htmlFor: this.range.id }, name),
      this.range,
      this.number,
    );
    const follow = (from: HTMLInputElement, to: HTMLInputElement) => {
      from.oninput = () => {
        const value = from.valueAsNumber;
        if (!Number.isFinite(value)) return;
        to.valueAsNumber = value;
        const plain = Number.isSafeInteger(value) || !Number.isInteger(value);
        write(
          Number.isSafeInteger(value) && !this.whole ? value.toFixed(1) : plain ? String(value) : value.toExponential(),
        );
      };
    };
    follow(this.range, this.number);
    follow(this.number, this.range);
    const explain = () => {
      describe(this.row.title);
    };
    this.row.addEventListener("focusin", explain);
    this.row.addEventListener("pointerenter", explain);
  }

  show({ name, value }: NamedValue, written?: WrittenParam) {
    const whole = value !== 0 && /^[-+]?[\d_]+$/.test(written?.value ?? "");
    const outside = value < Number(this.range.min) || value > Number(this.range.max);
    if (!this.ranged || outside || (this.whole && !Number.isInteger(value))) {
      Object.assign(this.range, rangeAround(value, whole));
      this.whole = whole;
      this.ranged = true;
    }
    this.range.valueAsNumber = value;
    // Leaves a half-typed number such as "0." alone.
    if (this.number.valueAsNumber !== value) this.number.valueAsNumber = value;
    this.row.title = written?.comment ? `${name}: ${written.comment}` : "";
  }
}

/** A slider for each param. Moving one rewrites its number in the text. */
export class Sliders {
  private sliders: Slider[] = [];
  private names?: string;

  constructor(private readonly editor: Editor) {}

  /** Another world gets new ranges. */
  reset() {
    this.names = undefined;
  }

  show(all: NamedValue[], written: Map<string, WrittenParam>) {
    const params = inShowingOrder(all).slice(0, mostSliders);
    const names = params.map(({ name }) => name).join();
    if (names !== this.names) this.build(params, all.length);
    this.names = names;
    params.forEach((param, index) => this.sliders[index]?.show(param, written.get(param.name)));
  }

  private build(params: NamedValue[], count: number) {
    const usual =
      count === 0
        ? "Each number under [params] gets a slider here."
        : count > mostSliders
          ? `The first ${mostSliders} of ${count} params.`
          : `Drag any of the ${count} params, and the map follows.`;
    const describe = (text: string) => {
      part("param-help").textContent = part("param-help").title = text || usual;
    };
    this.sliders = params.map(({ name }, index) => {
      const write = (value: string) => {
        this.editor.setValue("params", name, value);
      };
      return new Slider(name, index, write, describe);
    });
    part("sliders").replaceChildren(...this.sliders.map(({ row }) => row));
    describe("");
  }
}

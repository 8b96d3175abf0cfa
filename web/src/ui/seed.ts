import type { Editor } from "../editor/editor.ts";
import { writeSeed } from "../editor/set-value.ts";
import { Signal } from "../state/signal.ts";
import { button, find } from "./dom.ts";

/** The seed's box and its die. Both write `seed` under `[world]`. */
export class SeedBox {
  readonly chosen = new Signal();
  private readonly input = find("seed", HTMLInputElement);

  constructor(private readonly editor: Editor) {
    this.input.oninput = () => {
      this.input.setCustomValidity("");
    };
    this.input.onchange = () => {
      const digits = this.input.value.trim();
      if (/^\d{1,20}$/.test(digits) && BigInt(digits) < 2n ** 64n) {
        this.choose(BigInt(digits));
      } else {
        this.input.setCustomValidity("A seed is a whole number from 0 to 18446744073709551615.");
        this.input.reportValidity();
      }
    };
    button("new-seed").onclick = () => {
      this.choose(BigInt(Math.floor(Math.random() * 1e5)));
    };
  }

  show(seed: string) {
    if (document.activeElement !== this.input) this.input.value = seed;
  }

  private choose(seed: bigint) {
    this.input.value = String(seed);
    this.input.setCustomValidity("");
    this.editor.setValue("world", "seed", writeSeed(seed));
    this.chosen.emit();
  }
}

import type { Editor } from "../editor/editor.ts";
import { type Problem, recipeFile } from "../engine/protocol.ts";
import type { Runner } from "../map/runner.ts";
import type { Store } from "../state/store.ts";
import { button, part, sentence } from "./dom.ts";

const slowMilliseconds = 1200;

/** Says what is wrong with the recipe, or that it is slow, and offers a way on. */
export class Problems {
  constructor(
    private readonly store: Store,
    private readonly editor: Editor,
    private readonly runner: Runner,
  ) {
    runner.checked.listen(({ text, problem }) => {
      if (text === store.spec.text) this.show(problem);
    });
    store.changed.listen((change) => {
      if (change === "opened") this.show();
    });
    button("stop").onclick = () => {
      runner.stop();
    };
    setInterval(() => {
      part("busy").hidden = runner.busyFor < slowMilliseconds;
    }, 200);
  }

  show(problem?: Problem) {
    if (!problem && part("problem").hidden) return;
    this.editor.mark(problem);
    part("problem").hidden = part("stale").hidden = !problem;
    if (!problem) return;
    const { message, file, line } = problem;
    const place = !line ? "" : file === recipeFile ? `Line ${line}: ` : `In ${file ?? ""}, line ${line}: `;
    part("problem-text").textContent = sentence(place + message);
    part("stale").textContent = this.runner.shown
      ? "The recipe has a problem. This is its last good map."
      : "The recipe has a problem, so there is no map.";
    Object.assign(button("problem-action"), {
      textContent: line ? "Go there" : "Try again",
      onclick: () => {
        if (line) this.editor.goTo(problem);
        else this.runner.retry(this.store.spec);
      },
    });
  }
}

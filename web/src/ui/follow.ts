import type { WorldSpec } from "../engine/protocol.ts";
import type { Runner } from "../map/runner.ts";
import { CrashGuard } from "../state/crash-guard.ts";
import type { Store } from "../state/store.ts";
import { part } from "./dom.ts";
import type { Problems } from "./problems.ts";

/** Half-typed words are mistakes, so the map waits for a pause. */
const typingMilliseconds = 280;

/** Hands each change in the store to the workers. */
export function followStore(store: Store, runner: Runner, problems: Problems) {
  const guard = new CrashGuard();
  let guarded: string | undefined;
  let typing = 0;

  const run = (spec: WorldSpec) => {
    if (spec.text !== guarded) guard.begin(spec.text);
    guarded = spec.text;
    runner.show(spec);
  };
  store.changed.listen((change) => {
    clearTimeout(typing);
    if (change === "opened") runner.forget();
    if (change === "opened" && guarded === undefined && guard.crashedOn(store.spec.text)) {
      problems.show({
        message: "The page closed unexpectedly while it worked on this recipe, so it has not been run again.",
      });
      part("map").dataset.activity = "idle";
      return;
    }
    part("map").dataset.activity = "working";
    if (change === "typed")
      typing = window.setTimeout(() => {
        run(store.spec);
      }, typingMilliseconds);
    else run(store.spec);
  });
  runner.activity.listen((activity) => {
    if (activity !== "working" && runner.shown?.spec.text === guarded) guard.end();
    part("map").dataset.activity = activity;
  });
  runner.checked.listen(({ text, problem }) => {
    if (problem && text === guarded) guard.end();
  });
}

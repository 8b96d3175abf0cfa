import { Engine, problemOf, Stopped } from "../engine/engine.ts";
import type { Camera } from "../map/camera.ts";
import type { Painter } from "../map/painter.ts";
import { Picture } from "../map/picture.ts";
import type { Runner, Shown } from "../map/runner.ts";
import type { Store } from "../state/store.ts";
import { button, dialog, make, part, sentence } from "./dom.ts";

/** The picture of a map with a longer side than this holds only what is in view. */
const longestWholeSide = 2560;

/** The dialog that makes files. It has a worker of its own, which closing it ends. */
export function connectDownloads(
  module: WebAssembly.Module,
  store: Store,
  runner: Runner,
  painter: Painter,
  camera: Camera,
) {
  const engine = new Engine(module);
  const status = part("download-status");
  let shown: Shown | undefined;

  const say = (text: string, isError = false) => {
    status.textContent = text;
    status.classList.toggle("error", isError);
  };
  const offer = (id: string, name: string, contents: () => Promise<Blob>) => {
    button(id).onclick = async () => {
      say(`Making ${name}…`);
      try {
        const href = URL.createObjectURL(await contents());
        make("a", { href, download: name }).click();
        setTimeout(() => {
          URL.revokeObjectURL(href);
        }, 60_000);
        say(`Downloaded ${name}.`);
      } catch (error) {
        if (!(error instanceof Stopped)) say(sentence(problemOf(error).message), true);
      }
    };
  };
  const world = () => {
    if (!shown) throw new Error("there is no map yet");
    return shown;
  };

  offer("download-recipe", "world.toml", () =>
    Promise.resolve(new Blob([store.spec.text], { type: "application/toml" })),
  );
  offer("download-save", "world.ecotone", async () => {
    const { bytes } = await engine.ask("save", { world: world().spec });
    return new Blob([bytes], { type: "application/octet-stream" });
  });
  offer("download-picture", "world.png", async () => {
    const { spec, info } = world();
    const { size } = info.recipe.grid;
    const region =
      size && Math.max(size.width, size.height) <= longestWholeSide ? { x: 0, y: 0, ...size } : camera.region(0);
    const picture = new Picture(spec, { region, layer: painter.layer, scale: 0, text: true });
    await picture.draw([engine], "file", 1);
    return picture.canvas.convertToBlob();
  });

  button("open-download").onclick = () => {
    // The clock may run on, but the files are of this moment, whose hash the dialog shows.
    ({ shown } = runner);
    part("download-moment").hidden = !shown;
    part("download-tick").textContent = String(shown?.spec.tick ?? "");
    part("download-hash").textContent = shown?.info.hash ?? "";
    const stale = shown && shown.spec.text !== store.spec.text;
    say(stale ? "The recipe is as you typed it, but the picture and the save are of its last good map." : "", stale);
    dialog("download").showModal();
  };
  dialog("download").onclose = () => {
    engine.stop();
  };
}

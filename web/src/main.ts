/** Makes the page's parts, and joins them. */
import { Editor } from "./editor/editor.ts";
import { writtenParams } from "./editor/presets.ts";
import { compileLibrary, problemOf } from "./engine/engine.ts";
import { Camera } from "./map/camera.ts";
import { followKeys, followPointers, zoomStep } from "./map/gestures.ts";
import { MapView } from "./map/map-view.ts";
import { Painter } from "./map/painter.ts";
import { Runner } from "./map/runner.ts";
import { newWorld } from "./state/spec.ts";
import { Store } from "./state/store.ts";
import { CellPanel } from "./ui/cell-panel.ts";
import { Clock } from "./ui/clock.ts";
import { button, dialog, find, part } from "./ui/dom.ts";
import { connectDownloads } from "./ui/downloads.ts";
import { followStore } from "./ui/follow.ts";
import { Gallery } from "./ui/gallery.ts";
import { firstPreset, Guide } from "./ui/guide.ts";
import { Layers } from "./ui/layers.ts";
import { Notice } from "./ui/notice.ts";
import { connectPresetReader } from "./ui/preset-reader.ts";
import { Problems } from "./ui/problems.ts";
import { SeedBox } from "./ui/seed.ts";
import { connectShare } from "./ui/share.ts";
import { Sliders } from "./ui/sliders.ts";
import { Tools } from "./ui/tools.ts";
import { makeStarters, Worlds } from "./ui/worlds.ts";

async function start() {
  const module = await compileLibrary();
  const canvas = find("map", HTMLCanvasElement);
  const store = new Store();
  const camera = new Camera();
  const painter = new Painter(camera);
  const view = new MapView(canvas, camera, painter);
  const runner = new Runner(module, painter);
  const catalog = await runner.engine.ask("catalog", {});
  const starters = await makeStarters(runner.engine, catalog);

  const notice = new Notice();
  const worlds = new Worlds(store, starters, notice);
  const editor = new Editor(part("editor"), store);
  editor.completer.catalog = catalog;
  const sliders = new Sliders(editor);
  const seed = new SeedBox(editor);
  followStore(store, runner, new Problems(store, editor, runner));
  new Clock(store, runner, notice);

  const layers = new Layers(painter, runner, notice);
  const cell = new CellPanel(runner, view, {
    showLayer: (name) => layers.choose(name),
    removeSource: (id) => tools.remove(id),
  });
  const tools: Tools = new Tools(store, runner, notice, {
    explain: (at) => cell.open(at),
    openFrontier: () => worlds.openPreset(firstPreset),
  });
  const guide = new Guide(starters.get(firstPreset) ?? "", camera, runner, tools, notice);
  followPointers(canvas, camera, view, tools);
  followKeys(canvas, camera, view, tools);
  camera.moved.listen(() => runner.refresh());
  button("zoom-in").onclick = () => camera.zoomBy(zoomStep);
  button("zoom-out").onclick = () => camera.zoomBy(1 / zoomStep);
  button("zoom-fit").onclick = () => camera.fit();

  new Gallery(module, catalog, worlds.drafts, {
    openPreset: (name) => worlds.openPreset(name),
    openDraft: (draft) => worlds.open(draft.spec, draft),
  });
  connectPresetReader(catalog, store, (text) => worlds.open(newWorld(text)));
  connectShare(store);
  connectDownloads(module, store, runner, painter, camera);
  button("open-help").onclick = () => dialog("help").showModal();

  let isNewMap = true;
  store.changed.listen((change) => {
    if (change !== "opened") return;
    isNewMap = true;
    sliders.reset();
    cell.close();
    layers.choose("");
  });
  seed.chosen.listen(() => {
    isNewMap ||= camera.grid.size !== null;
    if (store.spec.tick > 0) store.startOver();
  });

  let skipped = "";
  runner.loaded.listen(({ spec, info }) => {
    const { recipe } = info;
    if (isNewMap || JSON.stringify(recipe.grid) !== JSON.stringify(camera.grid)) {
      painter.clear();
      camera.grid = recipe.grid;
      guide.frame(spec);
    }
    isNewMap = false;
    view.sources = info.sources;
    part("tick").textContent = String(spec.tick);
    part("hash").textContent = info.hash;
    if (info.skipped[0] && info.skipped[0] !== skipped)
      notice.say(`Something that you placed is left out: ${info.skipped[0]}`);
    skipped = info.skipped[0] ?? "";
    // An older text would pull the sliders back from under the pointer.
    if (spec.text !== store.spec.text) return;
    editor.completer.recipe = recipe;
    sliders.show(recipe.params, writtenParams(spec.text, catalog));
    seed.show(recipe.seed);
  });

  await worlds.start(firstPreset);
}

try {
  await start();
  part("loading").hidden = true;
} catch (error) {
  part("loading").textContent =
    `The playground could not start: ${problemOf(error).message}. It needs a browser from 2023 or later, with WebAssembly.`;
}

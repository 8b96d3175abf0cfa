/** A worker's entry point. Its first message brings the compiled module. */
import { Library } from "./library.ts";
import { EngineError, type FromWorker, type ToWorker } from "./protocol.ts";
import { Replay } from "./replay.ts";

let started: Promise<{ library: Library; replay: Replay }>;

function reply(message: FromWorker, transfer: Transferable[] = []) {
  postMessage(message, { transfer });
}

async function answer(message: ToWorker) {
  if ("module" in message) {
    started = Library.start(message.module).then((library) => ({ library, replay: new Replay(library) }));
    return;
  }
  const { library, replay } = await started;
  const { world, ...request } = message.request;
  const info = world && replay.reach(world);
  const value = message.call === "load" ? info : library.call(message.call, request);
  if (message.call === "draw" || message.call === "save") {
    const bytes = library.bytes();
    reply({ value: { ...(value as object), bytes } }, [bytes.buffer]);
  } else {
    reply({ value });
  }
}

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    await answer(data);
  } catch (error) {
    if (error instanceof EngineError) reply({ problem: error.problem, fatal: error.fatal });
    else reply({ problem: { message: `The worker crashed: ${String(error)}` }, fatal: true });
  }
};

import { type Calls, EngineError, type FromWorker, type Problem, type ToWorker } from "./protocol.ts";

/** What a call throws when `Engine.stop` ends its worker. */
export class Stopped extends Error {}

export function problemOf(error: unknown): Problem {
  if (error instanceof EngineError) return error.problem;
  return { message: error instanceof Error ? error.message : String(error) };
}

/** Compiles from bytes, since some static hosts send the wrong type for streaming. */
export async function compileLibrary(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("ecotone.wasm", import.meta.url));
  if (!response.ok) throw new Error(`ecotone.wasm gave the status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** One worker. It starts when it is first asked, and again after it has stopped or crashed. */
export class Engine {
  private worker?: Worker;
  private waiting: { resolve: (value: unknown) => void; reject: (error: Error) => void }[] = [];
  private lastAnswer = 0;

  constructor(private readonly module: WebAssembly.Module) {}

  ask<Name extends keyof Calls>(call: Name, request: Parameters<Calls[Name]>[0]): Promise<ReturnType<Calls[Name]>> {
    this.worker ??= this.start();
    if (this.waiting.length === 0) this.lastAnswer = performance.now();
    this.worker.postMessage({ call, request });
    return new Promise<unknown>((resolve, reject) => this.waiting.push({ resolve, reject })) as Promise<
      ReturnType<Calls[Name]>
    >;
  }

  /** How many milliseconds the call in progress has taken. */
  get busyFor(): number {
    return this.waiting.length > 0 ? performance.now() - this.lastAnswer : 0;
  }

  stop(reason: Error = new Stopped()) {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(reason);
  }

  private start(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      this.lastAnswer = performance.now();
      if ("value" in data) this.waiting.shift()?.resolve(data.value);
      else if (data.fatal) this.stop(new EngineError(data.problem, true));
      else this.waiting.shift()?.reject(new EngineError(data.problem));
    };
    worker.onerror = () => {
      this.stop(new EngineError({ message: "The worker crashed, or could not be loaded." }, true));
    };
    worker.postMessage({ module: this.module } satisfies ToWorker);
    return worker;
  }
}

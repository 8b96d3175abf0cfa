import createModule, { type EcotoneModule } from "ecotone-module";
import { EngineError, type Problem } from "./protocol.ts";

const outOfMemory = "This world needs more memory than the playground has, which is 1 GB. Try a smaller size.";

/** The C++ library, inside a worker. */
export class Library {
  private constructor(private readonly module: EcotoneModule) {}

  static start(compiled: WebAssembly.Module): Promise<Library> {
    return new Promise((resolve, reject) => {
      createModule({
        instantiateWasm: (imports, done) => void WebAssembly.instantiate(compiled, imports).then(done, reject),
      }).then((module) => {
        resolve(new Library(module));
      }, reject);
    });
  }

  call(call: string, request: object = {}): unknown {
    const text = JSON.stringify({ ...request, call }, (_, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    const address = this.module.stringToNewUTF8(text);
    const answerAddress = this.module._ecotone_web_call(address);
    this.module._free(address);
    // A module never gives memory back, so only a new worker frees it.
    if (answerAddress === 0) throw new EngineError({ message: outOfMemory }, true);
    const answer = JSON.parse(this.module.UTF8ToString(answerAddress)) as { value: unknown; error?: Problem };
    if (answer.error) throw new EngineError(answer.error);
    return answer.value;
  }

  /** A copy of what the last call made. */
  bytes(): Uint8Array<ArrayBuffer> {
    const start = this.module._ecotone_web_bytes();
    return this.module.HEAPU8.slice(start, start + this.module._ecotone_web_byte_count());
  }
}

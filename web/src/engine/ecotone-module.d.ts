/** The JavaScript that Emscripten writes for `binding/exports.cpp`. `build.ts` says where it is. */
declare module "ecotone-module" {
  export interface EcotoneModule {
    HEAPU8: Uint8Array;
    UTF8ToString(address: number): string;
    stringToNewUTF8(text: string): number;
    _free(address: number): void;
    _ecotone_web_call(request: number): number;
    _ecotone_web_bytes(): number;
    _ecotone_web_byte_count(): number;
  }

  export default function createModule(options: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<EcotoneModule>;
}

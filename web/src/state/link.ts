/** A world in a URL's fragment, which browsers do not send to the server. */
import type { WorldSpec } from "../engine/protocol.ts";
import { readSpec } from "./spec.ts";

export const linkPrefix = "#world=";
const mostCharacters = 32_000;
const mostBytes = 256 * 1024;

const tooLarge = `it holds more than the limit of ${mostBytes / 1024} KiB`;
const damaged = "it is damaged, or was cut short";

function checkLength(fragment: string) {
  if (fragment.length <= mostCharacters) return;
  const [length, limit] = [fragment.length, mostCharacters].map((count) => count.toLocaleString("en"));
  throw new Error(`it has ${length} characters, and the limit is ${limit}`);
}

/** Stops, and returns nothing, as soon as the output passes the limit. */
async function transform(bytes: Uint8Array<ArrayBuffer>, stream: CompressionStream | DecompressionStream) {
  const reader = new Blob([bytes]).stream().pipeThrough<Uint8Array<ArrayBuffer>>(stream).getReader();
  const chunks = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > mostBytes) {
      await reader.cancel();
      return undefined;
    }
    chunks.push(chunk.value);
  }
  return new Blob(chunks);
}

/** This and `readFragment` throw a clause that says why they refuse. */
export async function writeFragment(spec: WorldSpec): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify(spec));
  const packed = json.length <= mostBytes && (await transform(json, new CompressionStream("deflate")));
  if (!packed) throw new Error(tooLarge);
  const binary = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
  const fragment = linkPrefix + btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  checkLength(fragment);
  return fragment;
}

export async function readFragment(fragment: string): Promise<WorldSpec> {
  checkLength(fragment);
  let value: unknown;
  try {
    const binary = atob(fragment.slice(linkPrefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    const json = await transform(
      Uint8Array.from(binary, (letter) => letter.charCodeAt(0)),
      new DecompressionStream("deflate"),
    );
    value = json && JSON.parse(await json.text());
  } catch {
    throw new Error(damaged);
  }
  if (value === undefined) throw new Error(tooLarge);
  return readSpec(value);
}

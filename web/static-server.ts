import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

/** The types that any static host knows. The site needs no other header. */
const types = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".css", "text/css"],
  [".svg", "image/svg+xml"],
  [".txt", "text/plain; charset=utf-8"],
]);

/** Serves a folder's files under `base`, to this machine only. A port of 0 takes any free one. */
export async function serveFolder(
  folder: string,
  port: number,
  base = "/",
): Promise<{ server: Server; address: string }> {
  const read = async (url: string) => {
    const wanted = url.split("?")[0];
    const name = (await readdir(folder)).find(
      (each) => wanted === base + each || (wanted === base && each === "index.html"),
    );
    if (!name) throw new Error("not found");
    return { type: types.get(path.extname(name)), bytes: await readFile(path.join(folder, name)) };
  };
  const server = createServer((request, response) => {
    read(request.url ?? "").then(
      ({ type = "application/octet-stream", bytes }) => response.writeHead(200, { "Content-Type": type }).end(bytes),
      () => response.writeHead(404).end("Not found"),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, address: `http://localhost:${(server.address() as AddressInfo).port}${base}` };
}

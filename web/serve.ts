/** Serves the site until Ctrl+C: `serve.ts FOLDER [PORT]`. scripts/playground calls it. */
import { serveFolder } from "./static-server.ts";

/** Browsers keep drafts by address, so the port should be the same each time. */
const usualPort = 8000;
const [folder = ".", port] = process.argv.slice(2);

try {
  const { address } = await (port
    ? serveFolder(folder, Number(port))
    : serveFolder(folder, usualPort).catch(() => serveFolder(folder, 0)));
  console.log(`The playground is at ${address} (Ctrl+C stops it)`);
} catch (error) {
  console.error(`playground: ${(error as Error).message}`);
  process.exitCode = 1;
}

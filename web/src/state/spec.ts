import type { Cell, WorldEvent, WorldSpec } from "../engine/protocol.ts";

/** Every change to the recipe replays the world's history, so that must stay short. */
export const mostTicks = 10_000;
export const mostEvents = 200;

export const newWorld = (text: string): WorldSpec => ({ text, events: [], tick: 0 });

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

const isWhole = (value: unknown, low: number, high: number): value is number =>
  typeof value === "number" && Number.isInteger(value) && value >= low && value <= high;

const isName = (value: unknown): value is string => typeof value === "string" && value.length <= 256;

const isCell = (value: unknown): value is Cell =>
  isRecord(value) && [value.x, value.y].every((part) => isWhole(part, -(2 ** 31), 2 ** 31 - 1));

function readEvent(value: unknown, firstTick: number, lastTick: number): WorldEvent | undefined {
  if (!isRecord(value)) return undefined;
  const { verb, tick, id, kind, route } = value;
  if (!isWhole(tick, firstTick, lastTick) || !isName(id)) return undefined;
  if (verb === "remove") return { verb, tick, id };
  if ((verb !== "add" && verb !== "pulse") || !isName(kind)) return undefined;
  if (!Array.isArray(route) || !isWhole(route.length, 1, 2) || !route.every(isCell)) return undefined;
  return { verb, tick, id, kind, route: route.map(({ x, y }) => ({ x, y })) };
}

/** Checks a spec from a link or from storage. It throws a clause that says what is wrong. */
export function readSpec(value: unknown): WorldSpec {
  if (!isRecord(value) || typeof value.text !== "string" || !Array.isArray(value.events)) {
    throw new Error("it does not hold a world");
  }
  const { text, tick } = value;
  if (!isWhole(tick, 0, mostTicks))
    throw new Error(`its tick is not from 0 to the limit of ${mostTicks.toLocaleString("en")}`);
  if (value.events.length > mostEvents) throw new Error(`it places more than the limit of ${mostEvents} things`);
  const events: WorldEvent[] = [];
  for (const each of value.events) {
    const event = readEvent(each, events.at(-1)?.tick ?? 0, tick - 1);
    if (!event) throw new Error("something that it places is damaged");
    events.push(event);
  }
  // The editor has only one kind of line end.
  return { text: text.replace(/\r\n?/g, "\n"), events, tick };
}

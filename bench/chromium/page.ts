// The page of the benchmarks that run in Chromium. It posts its figures, or why it has none.

import { timePlay } from "./live.ts";
import { timeRollback } from "./resim.ts";

async function measure(query: URLSearchParams): Promise<Record<string, number>> {
  const server = query.get("server");
  if (server) return timePlay(server, Number(query.get("warmUp")), Number(query.get("duration")));
  return timeRollback(await (await fetch("game")).text());
}

const result = await measure(new URLSearchParams(location.search)).catch((error) => ({ error: String(error) }));
await fetch("result", { method: "POST", body: JSON.stringify(result) });

import { type Program, start } from "./program.ts";

export const COMMAND = "./cmd/sametick";

export interface Server extends Program<{ url: string }> {
  url: string;
  /** Changes these conditions of the simulated network, and returns all of them. */
  network(change?: Record<string, number>): Promise<Record<string, number>>;
}

/** Runs the real `sametick dev` on a free port of loopback, until the end of the test. */
export async function startDev(...args: string[]): Promise<Server> {
  const program = await start<{ url: string }>(COMMAND, ["dev", ...args, "--addr", "127.0.0.1:0", "--json"]);
  const { url } = program.lines[0];
  const network: Server["network"] = async (change) => {
    const response = await fetch(`${url}/dev/network`, change && { method: "POST", body: JSON.stringify(change) });
    if (!response.ok) throw new Error(`/dev/network: ${response.status} ${await response.text()}`);
    return response.json();
  };
  return { ...program, url, network };
}

import { type Code, compile } from "../room/game.ts";
import { type Script, SessionError } from "../seats/protocol.ts";
import { textOf } from "../wire/bytes.ts";
import { sha256 } from "./sha256.ts";

/** How long a game's code may take to come. */
const FETCH_TIMEOUT = 60_000;
const CODE_NEEDS_GAME = "needs_game";

/** Fetches and compiles a game. It throws a `SessionError` if that cannot be run, and any other error if it did not come. */
export async function fetchScript(address: string, { url, hash }: Script): Promise<Code> {
  const { href } = new URL(url, address);
  const bytes = await download(href);
  if (sha256(bytes) !== hash) {
    const advice = "something between the server and the page has changed it, or answers in its place";
    throw new SessionError(CODE_NEEDS_GAME, `${href} is not the room's game: ${advice}`);
  }
  try {
    return compile(textOf(bytes));
  } catch (error) {
    const advice = error instanceof EvalError ? "; the page's Content-Security-Policy must allow 'unsafe-eval'" : "";
    throw new SessionError(CODE_NEEDS_GAME, `the room's game cannot run here${advice}: ${(error as Error).message}`);
  }
}

async function download(address: string): Promise<Uint8Array> {
  const attempt = new AbortController();
  const timeout = setTimeout(() => attempt.abort(), FETCH_TIMEOUT);
  try {
    const response = await fetch(address, { signal: attempt.signal });
    if (!response.ok) throw new Error(`the answer was ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new Error(`the room's game did not come from ${address}: ${(cause as Error).message}`);
  } finally {
    clearTimeout(timeout);
  }
}

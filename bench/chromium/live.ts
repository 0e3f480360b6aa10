import { connect, type Session } from "../../sdk/index.ts";

const SECOND = 1000;

/** Plays in each of the browser's frames until a time, and returns the milliseconds that each took. */
async function playUntil(session: Session, end: number): Promise<number[]> {
  const took: number[] = [];
  for (let now = 0; now < end; ) {
    now = await new Promise(requestAnimationFrame);
    const began = performance.now();
    session.input.moveX = Math.sin(now / SECOND);
    session.input.moveY = Math.cos(now / 1400);
    session.frame(now);
    took.push(performance.now() - began);
    if (session.error) throw session.error;
  }
  return took;
}

/** Takes a seat, and measures its frames after a warm-up. It draws nothing. Times are in milliseconds. */
export async function timePlay(url: string, warmUp: number, duration: number): Promise<Record<string, number>> {
  const session = await connect({ urls: [url] });
  await playUntil(session, performance.now() + warmUp);
  const [began, before, from] = [performance.now(), session.telemetry, session.confirmed.tick];
  const took = (await playUntil(session, began + duration)).sort((a, b) => a - b);
  const seconds = (performance.now() - began) / SECOND;
  const { rollbacks, mismatches, roundTripMs } = session.telemetry;
  const figures = {
    frameHz: took.length / seconds,
    frameP99Ms: took[Math.floor(took.length * 0.99)] as number,
    tickHz: (session.confirmed.tick - from) / seconds,
    rollbackHz: (rollbacks - before.rollbacks) / seconds,
    players: session.players.length,
    entities: session.entities().length,
    mismatches,
    roundTripMs,
  };
  await session.leave();
  return figures;
}

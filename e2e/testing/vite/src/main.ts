import { type ConnectOptions, connect } from "sametick";

// @ts-expect-error: the package has its types, so this is refused.
export const wrong: ConnectOptions = { name: 1 };

const session = await connect({ urls: new URLSearchParams(location.search).getAll("server") });

requestAnimationFrame(function frame(now: number): void {
  session.input.moveX = Math.cos(session.tick / session.tickHz);
  session.input.moveY = Math.sin(session.tick / session.tickHz);
  session.frame(now);
  requestAnimationFrame(frame);
});

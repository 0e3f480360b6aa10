import { connect } from "sametick";

// The page has a world of its own if the address gives one, as JSON.
const world = new URLSearchParams(location.search).get("world");
const session = await connect(world ? { world: JSON.parse(world) } : {});

const frame = (now: number): void => {
  session.frame(now);
  requestAnimationFrame(frame);
};
requestAnimationFrame(frame);

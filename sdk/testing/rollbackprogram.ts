// A Node program that plays brawl on a real server, prints what it saw, and must then exit by itself.

import { connect } from "sametick";

const urls = [process.argv[2]];
const ann = await connect({ urls });
const bob = await connect({ urls, room: ann.room.code });
const said: unknown[] = [];
bob.on("said", (text) => said.push(text), { at: "confirmed" });
ann.send("say", "hi");
ann.input.moveX = 1;
while (said.length === 0 || !bob.confirmed.entities().some(({ id, x }) => id === ann.id && x > 3)) {
  await new Promise((resolve) => setTimeout(resolve, 10));
  for (const session of [ann, bob]) session.frame();
}
await Promise.all([ann.leave(), bob.leave()]);
const ends = [ann, bob].map(({ error, telemetry }) => [error?.code, telemetry.rollbacks > 0, telemetry.mismatches]);
console.log(JSON.stringify({ said, ends }));

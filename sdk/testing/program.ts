// A Node program that plays on a real server, prints what it saw, and must then exit by itself.

import { connect, type Session } from "sametick";

const urls = [process.argv[2]];
const ann = await connect({ urls, game: "range", name: "Ann", version: "1" });
const bob = await connect({ urls, room: ann.room.code, name: "Eve", auth: async () => "name:Bob" });
const refusals: string[] = [];
for (const asked of [{ room: "NOSUCH" }, { auth: "forged" }, { game: "course", options: { speed: -1 } }]) {
  await connect({ urls, ...asked }).catch((error) => refusals.push(`${error.code}: ${error.message}`));
}

const racing = (speed: number) => connect({ urls, game: "course", options: { speed }, filter: { speed } });
const racers = [await racing(2), await racing(3), await racing(2)];
const rooms = racers.map((racer) => racers.findIndex(({ room }) => room.id === racer.room.id));
await Promise.all(racers.map((racer) => racer.leave()));

async function until(done: () => unknown): Promise<void> {
  while (!done()) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    for (const session of [ann, bob]) session.frame();
  }
}

const annOn = (session: Session) => session.entities().find((e) => e.id === ann.id);
const shouts: unknown[] = [];
bob.on("shout", (text) => shouts.push(text));
ann.send("shout", { data: "hi", count: 2000 });
ann.send("respawn", { id: ann.id, x: 19, y: 2 });
await until(() => shouts.length > 0 && annOn(bob)?.x === 19);
ann.input.moveX = 1;
await until(() => annOn(bob)?.x === 20 && annOn(ann)?.x === 20);
const names = bob.players.map((player) => player.name);
await Promise.all([ann.leave(), bob.leave()]);
console.log(JSON.stringify({ names, refusals, rooms, shouts, endings: [ann.error?.code, bob.error?.code] }));

// Plays under each sync model on the server at an address, and prints what it saw.

import { connect } from "sametick";
import { connectRelay, listLobbies, newState } from "sametick/relay";

const url = process.argv[2];

async function until(done: () => unknown, each: () => void): Promise<void> {
  while (!done()) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    each();
  }
}

for (const game of ["authority", "rollback"]) {
  const ann = await connect({ urls: [url], game, name: "Ann" });
  const bo = await connect({ urls: [url], room: ann.room.code, name: "Bo" });
  const said: unknown[] = [];
  bo.on("said", (data) => said.push(data));
  ann.send("say", { text: "hi" });
  ann.input.moveX = 1;
  const atWall = () => bo.entities().some(({ id, x, hp }) => id === ann.id && x === 2 && hp === 1);
  await until(
    () => said.length > 0 && atWall() && JSON.stringify(bo.shared) === '{"said":1}',
    () => [ann.frame(), bo.frame()],
  );
  const names = bo.players.map(({ name }) => name);
  await Promise.all([ann.leave(), bo.leave()]);
  console.log(game, JSON.stringify([names, said, bo.error?.code, bo.telemetry.mismatches, bo.telemetry.badPackets]));
}
// The server's bundle has the server's SDK in it, and runs here on this one's room.
for (const game of ["platformer", "crates"]) {
  const session = await connect({ urls: [url], game });
  const start = session.confirmed.tick;
  session.input.moveX = 1;
  await until(
    () => session.error || session.confirmed.tick > start + 60,
    () => session.frame(),
  );
  console.log(game, session.error?.code, session.telemetry.mismatches);
  await session.leave();
}
await connect({ urls: [url], room: "NOSUCH" }).catch((error) => console.log(error.code));

const skate = { urls: [url], game: "skate", layout: { bodies: 2, anchors: 1 } };
const ann = await connectRelay({ ...skate, create: { name: "Friday" }, name: "Ann" });
const [lobby] = (await listLobbies(skate)).lobbies;
const bo = await connectRelay({ ...skate, code: lobby.code, name: "Bo" });
const [own, seen] = [newState(skate.layout), newState(skate.layout)];
own.root.position.x = 3;
let heard = "";
bo.on("$message", ({ player, data }) => {
  heard = `${player.name} ${data}`;
});
await until(
  () => heard && bo.sample(ann.id, seen),
  () => [ann.publish(own), ann.send(Uint8Array.of(7))],
);
await Promise.all([ann.leave(), bo.leave()]);
console.log("relay", JSON.stringify([lobby.name, heard, seen.root.position.x]));

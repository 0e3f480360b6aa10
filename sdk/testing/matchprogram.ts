// A Node program that finds rooms on a real server, and prints what it found.

import { connect, findRoom, listRooms } from "sametick";

const where = { urls: [process.argv[2] as string], game: "course" };
const party = { key: "friends", size: 2 };
const host = await connect({ ...where, private: true, party });
const friend = await connect({ ...where, private: true, party });
const stranger = await connect({ ...where, auth: "name:Ann" });
const listed = (await listRooms(where)).rooms.map(({ id, players }) => [id === stranger.room.id, players]);
const found = [(await findRoom(host.room.code, where))?.players, (await findRoom("NOSUCH", where)) ?? "none"];
const refusal = await listRooms({ ...where, limit: 999 }).catch((error) => error.code);

// The first try is told that its room has locked.
const { fetch } = globalThis;
let joins = 0;
globalThis.fetch = async (...asked) =>
  joins++ === 0 ? Response.json({ code: "room_locked" }, { status: 409 }) : fetch(...asked);
const again = await connect({ ...where, auth: "name:Ann" });
globalThis.fetch = fetch;
while (!stranger.error) await new Promise((resolve) => setTimeout(resolve, 10));

await Promise.all([host, friend, again].map((session) => session.leave()));
const together = friend.room.id === host.room.id;
console.log(JSON.stringify({ together, listed, found, refusal, joins, first: stranger.error.code }));

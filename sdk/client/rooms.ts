import { SessionError } from "../seats/protocol.ts";
import type { ListOptions, RoomListing, RoomPage } from "./listing.ts";
import { checkMembers, joinAddresses } from "./options.ts";

/** Handed over, since importing them there would have a bundler cut the SDK's first load into more files. */
export type Tools = [typeof checkMembers, typeof joinAddresses, typeof SessionError];

/** Lists a game's rooms that are not private and have no key, the oldest first. */
export async function listRooms(options?: ListOptions): Promise<RoomPage> {
  return (await import("./listing.ts")).list([checkMembers, joinAddresses, SessionError], options);
}

/** Looks any room up by its id or code. */
export async function findRoom(room: string, options?: ListOptions): Promise<RoomListing | undefined> {
  return (await import("./listing.ts")).find([checkMembers, joinAddresses, SessionError], room, options);
}

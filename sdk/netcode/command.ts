import { MAX_NAME } from "../field/field.ts";
import { encode } from "../value/encode.ts";
import { bytesOf } from "../wire/bytes.ts";

/** Bytes. */
const MAX_COMMAND_DATA = 4 << 10;

/** Returns a command's data as it travels. It throws a `RangeError` for a name or data that no room would take. */
export function encodeCommand(name: string, data: unknown): Uint8Array {
  if (typeof name !== "string" || name === "" || bytesOf(name).length > MAX_NAME || name.startsWith("$")) {
    throw new RangeError("its name must be 1 to 64 bytes long, and not start with $");
  }
  return encode(data, MAX_COMMAND_DATA);
}

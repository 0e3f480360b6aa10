// The engine's own objects are frozen, and their prototype says what they are, so a snapshot that meets one in state can.

/** The server's snapshots look for this member too. */
const MARK = "$engine";

export function markClass(type: { prototype: object }, what: string): void {
  Object.freeze(Object.defineProperty(type.prototype, MARK, { value: what }));
}

/** Makes a member of ctx. */
export function service<Service extends object>(what: string, members: Service): Service {
  return Object.freeze(Object.setPrototypeOf(members, Object.freeze(Object.defineProperty({}, MARK, { value: what }))));
}

/** What an object of the engine's is, such as "an entity handle". */
export function engineName(value: object): string | undefined {
  return Object.getPrototypeOf(value)?.[MARK];
}

// A bot's session. It runs once in each bot's runtime, after the realm is made.
// biome-ignore-all lint/correctness/noUnusedVariables: bot.go calls createSession

/** The functions that Go carries out, as session.go and natives.go list them. */
interface SessionNatives {
  Math: { random(): number };
  world: object;
  get: { hash(): number };
  session: Record<"id" | "tick" | "tickHz" | "players" | "shared" | "private" | "telemetry", () => unknown> & {
    me(): object | undefined;
    entities(me: object | undefined): object[];
    solids(): { boxes: unknown; ramps: unknown };
    hasAxis(name: string): boolean;
    steer(input: unknown): void;
    send(name: string, data?: unknown): void;
    listen(type: string, atView: boolean): void;
    heard(): [type: string, atView: boolean, data: unknown, id: string, tick: number][];
  };
}

/** Returns what runs a frame of the bot. */
function createSession(natives: SessionNatives, bot: (session: object, random: () => number) => void): () => void {
  const host = natives.session;
  const listeners = new Set<{ type: string; atView: boolean; listener: (data: unknown, info: object) => void }>();
  // Each of these is made when it is first asked for in a frame.
  let me: object | undefined;
  let entities: object[] | undefined;
  let players: unknown;
  let world: { hash: number } | undefined;

  // An added axis reads 0 until it is set.
  const axes = new Proxy(Object.prototype, {
    get: (base, name) => Reflect.get(base, name) ?? (typeof name === "string" && host.hasAxis(name) ? 0 : undefined),
  });
  const session = Object.seal({
    id: host.id(),
    tickHz: host.tickHz(),
    input: { __proto__: axes, moveX: 0, moveY: 0, moveZ: 0, yaw: 0, pitch: 0, buttons: 0 },
    send: host.send,
    me(): object | undefined {
      me ??= host.me();
      return me;
    },
    entities(): object[] {
      entities ??= host.entities(session.me());
      return entities;
    },
    on(type: string, listener: () => void, { at = "confirmed" }: { at?: string } = {}): () => void {
      if (typeof listener !== "function") throw new TypeError(`on "${type}": the listener must be a function`);
      if (at !== "view" && at !== "confirmed") throw new TypeError(`on: "at" is "${at}"; choose from view, confirmed`);
      const entry = { type, atView: at === "view", listener };
      host.listen(type, entry.atView);
      listeners.add(entry);
      return () => void listeners.delete(entry);
    },
    get players(): unknown {
      players ??= host.players();
      return players;
    },
    get world(): object {
      const hash = natives.get.hash();
      if (world?.hash !== hash) world = { ...natives.world, ...host.solids(), hash };
      return world;
    },
    get tick(): unknown {
      return host.tick();
    },
    get shared(): unknown {
      return host.shared();
    },
    get private(): unknown {
      return host.private();
    },
    get telemetry(): unknown {
      return host.telemetry();
    },
  });

  return () => {
    me = entities = players = undefined;
    if (listeners.size > 0) {
      for (const [type, atView, data, id, tick] of host.heard()) {
        for (const entry of [...listeners]) {
          if (entry.type === type && entry.atView === atView && listeners.has(entry))
            entry.listener(data, { id, tick });
        }
      }
    }
    bot(session, natives.Math.random);
    host.steer(session.input);
  };
}

import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { Welcome } from "../netcode/client.ts";
import type { Request, SessionError } from "../seats/protocol.ts";
import type { Core, Status } from "../session/session.ts";
import type { Seat } from "./model.ts";
import type { Network } from "./network.ts";
import { keep, type Room } from "./reload.ts";

/** A seat on a server. */
export class Seated implements Seat {
  readonly id: string;
  readonly room: Room;
  readonly spectator: boolean;
  readonly tickHz: number;

  readonly #core: Core;
  readonly #network: Network;
  readonly #forget: () => void;

  constructor(network: Network, { player, room, code, tickHz, spectator }: Welcome, asked: Request) {
    const { core } = network;
    this.id = player;
    this.room = { id: room, code };
    this.tickHz = tickHz;
    this.spectator = spectator;
    this.#core = core;
    this.#network = network;
    this.#forget = keep(network.addresses[0] ?? "", asked, core.request, this.room);
    if (core.ending) this.#forget();
  }

  playing(): boolean {
    return this.#core.playing();
  }

  watch(onChange: () => void): void {
    this.#network.onChange = (): void => {
      if (this.error) this.#forget();
      onChange();
    };
  }

  leave(): void {
    this.#forget();
    this.#core.leave(performance.now());
  }

  get telemetry(): Telemetry {
    return this.#core.client.telemetry;
  }

  get status(): Status {
    return this.#core.status;
  }

  get error(): SessionError | undefined {
    return this.#core.ending;
  }
}

import type { Entity } from "../field/entity.ts";
import { at, blend, EXACT, type Field, fly, ORIGIN, type Vector } from "../field/field.ts";
import { named, type Schema } from "../field/schema.ts";
import { fade, SNAP_SECONDS } from "../netcode/authority/prediction.ts";
import type { Telemetry } from "../netcode/authority/telemetry.ts";
import type { Room } from "../room/room.ts";

/** One entity, from tick to tick. */
interface Track {
  current: Entity;
  /** A tick before. After a jump it is the current one. */
  previous: Entity;
  /** How far beside its place it is drawn. */
  offset: Vector;
  /** The fastest that it has moved. */
  speed: number;
  /** Since the last frame. */
  corrected: boolean;
  jumped: boolean;
}

/** An entity as it is at a tick. A projectile has flown until then. */
function flownTo(schema: Schema, tickHz: number, entity: Entity, tick: number): Entity {
  if (entity.t0 === 0) return entity;
  const seconds = Math.max(0, tick - entity.t0) / tickHz;
  return schema.entityOf(entity.id, entity, fly(schema.valuesOf(entity), entity.g, seconds, ORIGIN));
}

/** Draws a room between its last two ticks, and hides what a rollback moved. */
export class Picture {
  /** The entities of the last frame, and the own body among them. */
  drawn: Entity[] = [];
  me: Entity | undefined;
  readonly #schema: Schema;
  readonly #tickHz: number;
  readonly #telemetry: Telemetry;
  readonly #blended: readonly Field[];
  /** In the order of the room's entities. */
  #tracks: Track[] = [];
  #own: Track | undefined;
  #tick = 0;
  #presetSpeed = 0;

  constructor(schema: Schema, tickHz: number, telemetry: Telemetry) {
    this.#schema = schema;
    this.#tickHz = tickHz;
    this.#telemetry = telemetry;
    this.#blended = schema.fields.filter(({ unit }) => unit < EXACT);
  }

  /** Takes a room at a later tick. After a cut, such as a restart, nothing slides from the last. */
  show(room: Room, player: string, cut: boolean): void {
    if (cut) this.#tracks = [];
    const seconds = Math.max(1, room.tick - this.#tick) / this.#tickHz;
    this.#take(room, player, (track, now) => {
      const was = track.current;
      if (now.t0 !== was.t0) return false;
      const [x, y, z] = [now.x - was.x, now.y - was.y, now.z - was.z];
      track.speed = Math.max(track.speed, Math.sqrt(x * x + y * y + z * z) / seconds);
      track.previous = was;
      return true;
    });
  }

  /** Takes a room that has run to the same tick anew. Each entity is still drawn where it was. */
  correct(room: Room, player: string): void {
    this.#take(room, player, (track, entity) => {
      const [was, now] = [this.#flown(track.current, this.#tick), this.#flown(entity, this.#tick)];
      const [x, y, z] = [now.x - was.x, now.y - was.y, now.z - was.z];
      if (x === 0 && y === 0 && z === 0) return true;
      // The whole of the last tick's path moves.
      const { previous, offset } = track;
      track.previous = { ...previous, x: previous.x + x, y: previous.y + y, z: previous.z + z };
      track.offset = [at(offset, 0) - x, at(offset, 1) - y, at(offset, 2) - z];
      track.corrected = true;
      return true;
    });
  }

  /** Draws a share of the way from the tick before the last to the last, some time after the frame before. */
  aim(share: number, elapsed: number): void {
    this.me = undefined;
    this.drawn = this.#tracks.map((track) => {
      if (track.corrected && Math.hypot(...track.offset) > this.#topSpeed(track) * SNAP_SECONDS) {
        track.offset = ORIGIN;
        track.jumped = true;
      }
      track.offset = fade(track.offset, elapsed);
      const drawn = this.#draw(track, share);
      if (track === this.#own) {
        this.me = drawn;
        if (track.corrected) this.#telemetry.corrections++;
        if (track.jumped) this.#telemetry.snaps++;
      }
      track.corrected = track.jumped = false;
      return drawn;
    });
  }

  /** `follow` moves a track on to an entity, or says that it must jump there. */
  #take(room: Room, player: string, follow: (track: Track, now: Entity) => boolean): void {
    const before = this.#tracks;
    const body = room.bodyOf(player);
    let byId: Map<string, Track> | undefined;
    this.#own = undefined;
    this.#presetSpeed = room.topSpeed;
    this.#tracks = room.entities().map((now, i) => {
      let track = before[i];
      if (track?.current.id !== now.id) {
        byId ??= new Map(before.map((known) => [known.current.id, known]));
        track = byId.get(now.id);
      }
      if (!track) {
        track = { current: now, previous: now, offset: ORIGIN, speed: 0, corrected: false, jumped: false };
      } else if (now.epoch !== track.current.epoch || !follow(track, now)) {
        track.previous = now;
        track.offset = ORIGIN;
        track.jumped = true;
      }
      track.current = now;
      if (now.id === body) this.#own = track;
      return track;
    });
    this.#tick = room.tick;
  }

  #topSpeed({ speed, current: { vx, vy, vz } }: Track): number {
    return Math.max(this.#presetSpeed, speed, Math.hypot(vx, vy, vz));
  }

  #flown(entity: Entity, tick: number): Entity {
    return flownTo(this.#schema, this.#tickHz, entity, tick);
  }

  #draw({ current, previous, offset }: Track, share: number): Entity {
    const drawn = current.t0 > 0 ? this.#flown(current, this.#tick - 1 + share) : { ...current };
    if (current.t0 === 0 && previous.t0 === 0 && previous !== current && share < 1) {
      for (const { name, unit } of this.#blended) {
        const [from, to] = [named(previous)[name] ?? 0, named(current)[name] ?? 0];
        if (from !== to) named(drawn)[name] = blend(unit, from, to, share);
      }
    }
    if (offset === ORIGIN) return drawn;
    drawn.x = Math.fround(drawn.x + at(offset, 0));
    drawn.y = Math.fround(drawn.y + at(offset, 1));
    drawn.z = Math.fround(drawn.z + at(offset, 2));
    return drawn;
  }
}

/** A room's entities as of its tick. */
export function entitiesOf(room: Room): Entity[] {
  return room.entities().map((entity) => flownTo(room.schema, room.config.tickHz, entity, room.tick));
}

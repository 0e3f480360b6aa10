import { host } from "../sim/host.ts";
import type { BehaviorCtx } from "./behavior.ts";
import * as check from "./check.ts";
import { audio, page, particles, save } from "./effects.ts";
import { markClass, service } from "./engine.ts";
import { events, time } from "./events.ts";
import type { Animator, Controller, Entity } from "./handles.ts";
import { reading, writing } from "./running.ts";
import { inputOf, players } from "./seats.ts";
import type { SeatInput, Session } from "./services.ts";
import type { Actor } from "./stage.ts";
import { hud, ui } from "./ui.ts";
import { world } from "./world.ts";

type Ctx = BehaviorCtx<object, object>;

const session = service<Session>("ctx.session", {
  restart() {
    const stage = writing();
    if (stage?.room.frame === 0) throw new TypeError("restart: the round is only just starting");
    if (stage) stage.state.restarting = true;
  },
  report(name, data) {
    writing()?.room.report(name, data);
  },
});

const debug = service("ctx.debug", { wallMs: (): number => (host ? host.wallMs() : performance.now()) });

/** An instance's ctx. */
export class Context implements Ctx {
  readonly entity: Entity;
  readonly #actor: Actor;
  #props: object;
  /** The record's, which `#props` were made from. */
  #propsText: string | undefined;

  constructor(actor: Actor) {
    this.entity = actor.node.handle;
    this.#actor = actor;
    this.#props = actor.attachment.props;
    Object.freeze(this);
  }

  get state(): object {
    return this.#actor.record.state;
  }

  set state(next: object) {
    this.#actor.record.state = check.object("ctx.state", next);
  }

  get props(): object {
    const { record, attachment } = this.#actor;
    if (record.props !== this.#propsText) {
      this.#propsText = record.props;
      this.#props = Object.freeze({ ...attachment.props, ...check.deepFreeze(JSON.parse(record.props ?? "{}")) });
    }
    return this.#props;
  }

  get controller(): Controller | undefined {
    return this.entity.controller;
  }

  get animator(): Animator | undefined {
    return this.entity.animator;
  }

  get input(): SeatInput {
    return inputOf(this.#actor.node.template.player).input;
  }

  get camera(): Ctx["camera"] {
    return inputOf(this.#actor.node.template.player).camera;
  }

  // Getters, so that an instance pays for none of these.
  get world(): Ctx["world"] {
    return world;
  }
  get events(): Ctx["events"] {
    return events;
  }
  get time(): Ctx["time"] {
    return time;
  }
  get math(): Ctx["math"] {
    return reading().room.math;
  }
  get players(): Ctx["players"] {
    return players;
  }
  get audio(): Ctx["audio"] {
    return audio;
  }
  get particles(): Ctx["particles"] {
    return particles;
  }
  get hud(): Ctx["hud"] {
    return hud;
  }
  get ui(): Ctx["ui"] {
    return ui;
  }
  get page(): Ctx["page"] {
    return page;
  }
  get save(): Ctx["save"] {
    return save;
  }
  get session(): Ctx["session"] {
    return session;
  }
  get debug(): Ctx["debug"] {
    return debug;
  }
}

markClass(Context, "a behaviour's ctx");

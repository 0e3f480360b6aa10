// A peer's connection to one host: the link, its messages, and the records on its sync lane.

import { Budget, PACKET_COST } from "../../link/budget.ts";
import { type Handler, Link } from "../../link/link.ts";
import { GIVE_UP_AFTER } from "../../seats/protocol.ts";
import { concat, NO_BYTES, readLow } from "../../wire/bytes.ts";
import { Reader } from "../../wire/reader.ts";
import { Writer } from "../../wire/writer.ts";
import type { Actor } from "./actor.ts";
import { decodeMessage, type Ending, encodeGoodbye, GENERATION_BITS, MAX_MESSAGE, type Seat } from "./messages.ts";
import type { Fellow, Roster } from "./roster.ts";
import { type Revision, readUpdate, type Stream } from "./stream.ts";
import type { Counts } from "./telemetry.ts";

export const BODY_PERIOD = 50;
/** A packet is the low byte of its epoch, its length, and a packet of the link. */
const PREFIX_SIZE = 3;
/** What a packet leaves for whoever forwards it. */
const HEADROOM = 40;
/** How often a group is sent in full. */
const REFRESH_PERIOD = 5000;
const MAX_AGE = 65_535;
/** How long a goodbye waits to be acknowledged. */
const LINGER = 1000;

/** Carries one connection's packets out. */
export interface Pipe {
  /** Returns whether it took the packet. */
  send(packet: Uint8Array<ArrayBuffer>): boolean;
  /** Whether packets are queueing. State then waits here, where newer can replace it. */
  congested(): boolean;
  close(): void;
}

/** What outlives a connection. */
export interface Owner {
  readonly own: Actor;
  readonly roster: Roster;
  readonly counts: Counts;
  readonly hello: Uint8Array;
}

/** How far the host has one of the player's streams. */
interface Feed {
  readonly stream: Stream;
  readonly group: number;
  sent: number;
  acked: number;
  refreshAt: number;
  /** A revision that was due but could not go, and since when one has been. */
  held: number;
  heldAt: number;
}

export class Guest implements Handler {
  readonly link: Link;
  /** Once welcomed. */
  seat: Seat | undefined;
  ending: Ending | undefined;
  closed = false;
  /** How long the last state waited. */
  waited = 0;

  readonly #owner: Owner;
  readonly #epoch: number;
  readonly #pipe: Pipe;
  readonly #budget: Budget;
  readonly #feeds: Feed[];
  /** By the packet's number. */
  readonly #flight = new Map<number, [feed: Feed, revision: number]>();
  readonly #slots = new Map<number, Fellow>();
  /** Of the packet being read. */
  #now = 0;
  #closeAt = Infinity;

  constructor(now: number, owner: Owner, epoch: number, pipe: Pipe) {
    this.#owner = owner;
    this.#epoch = epoch & 0xff;
    this.#pipe = pipe;
    this.#feeds = owner.own.streams.map((stream, group) => {
      return { stream, group, sent: 0, acked: 0, refreshAt: -Infinity, held: 0, heldAt: 0 };
    });
    this.#budget = new Budget(now);
    this.link = new Link(now, this, { period: BODY_PERIOD, maxMessage: MAX_MESSAGE + 16, start: 0 }, this.#budget);
    this.link.queue(owner.hello);
  }

  /** Takes a packet from the host. Once the connection has closed, it is only counted. */
  receive(now: number, packet: Uint8Array): void {
    const { counts } = this.#owner;
    counts.packetsDown++;
    counts.bytesDown += packet.length;
    this.#now = now;
    if (packet.length < PREFIX_SIZE || readLow(packet, 1, 2) !== packet.length) counts.badPackets++;
    else if (this.closed || packet[0] !== this.#epoch) counts.foreign++;
    else {
      const error = this.link.receive(now, packet.subarray(PREFIX_SIZE));
      if (error === "malformed") counts.badPackets++;
      else if (error) this.#malformed();
    }
  }

  /** Says goodbye. Go on flushing until it is `closed`. */
  leave(now: number, why: Ending): void {
    if (this.ending) return;
    this.#end(now, why, LINGER);
    this.link.queue(encodeGoodbye(why));
  }

  /** Ends the connection without a word. */
  drop(now: number, why: Ending): void {
    this.#end(now, why, 0);
    if (this.closed) return;
    this.closed = true;
    this.#pipe.close();
  }

  /** Sends what is due, and notices a timeout. */
  flush(now: number): void {
    if (this.link.silence(now) >= GIVE_UP_AFTER) this.drop(now, { reason: "timeout", text: "the host is silent" });
    if (this.closed) return;
    if (this.seat && !this.ending) this.#upload(now, this.seat);
    while (this.link.due(now)) this.#send(now, NO_BYTES);
    if (this.ending && (this.link.backlog() === 0 || now >= this.#closeAt)) {
      this.#send(now, NO_BYTES);
      this.drop(now, this.ending);
    }
  }

  message(bytes: Uint8Array): void {
    if (this.ending) return;
    const { roster } = this.#owner;
    const message = decodeMessage(bytes);
    const { seat } = this;
    if (message?.kind === "goodbye") this.#end(this.#now, message.ending, 0);
    else if (message?.kind === "welcome" && !seat) {
      this.seat = message.seat;
      roster.forget(message.seat.id, "superseded");
    } else if (message?.kind === "joined" && seat && message.seat.id !== seat.id && message.seat.slot !== seat.slot) {
      this.#vacate(message.seat.id);
      const holder = this.#slots.get(message.seat.slot);
      if (holder) roster.forget(holder.player.id, "superseded");
      this.#slots.set(message.seat.slot, roster.meet(message.seat, message.profile));
    } else if (message?.kind === "left" && seat) {
      this.#vacate(message.id);
      if (message.reason === "moved") roster.expect(this.#now, message.id);
      else roster.forget(message.id, message.reason);
    } else if (message?.kind === "data" && seat) roster.hear(message.id, message.data);
    else if (message?.kind !== "later") this.#malformed();
  }

  /** Takes a packet's records. It is acknowledged only if each may serve as a baseline. */
  sync(payload: Uint8Array): boolean {
    if (this.ending) return true;
    const r = new Reader(payload);
    let usable = true;
    while (r.bool()) usable = this.#record(r) && usable;
    if (!r.done()) this.#owner.counts.badPackets++;
    return usable && r.done();
  }

  /** Moves a baseline up, or has a lost revision sent again if none has followed it. */
  fate(packet: number, delivered: boolean): void {
    const sent = this.#flight.get(packet);
    if (!sent) return;
    const [feed, revision] = sent;
    this.#flight.delete(packet);
    if (delivered) feed.acked = Math.max(feed.acked, revision);
    else if (feed.sent === revision) feed.sent = feed.acked;
  }

  #record(r: Reader): boolean {
    const { own, counts } = this.#owner;
    const [slot, generation, group, age] = [r.uint(), r.low(GENERATION_BITS), r.uint(), r.uint()];
    const update = readUpdate(r);
    const fellow = this.#slots.get(slot);
    const actor = fellow?.generation === generation ? fellow.actor : undefined;
    const stream = (actor ?? own).streams[group];
    if (!r.ok || !stream || age > MAX_AGE) return r.fail() > 0;
    if (!actor) {
      stream.skip(r);
      counts.stale++;
      return true;
    }
    const previous = stream.latest()?.stamp ?? 0;
    const got = stream.read(r, update);
    if (got === "invalid") r.fail();
    else if (got === "baseless") counts.missingBaselines++;
    else if (typeof got === "string" || got.number !== stream.newest) counts.stale++;
    else actor.arrived(this.#now, stream, got, got.stamp - previous, age + this.link.trip.mean / 2);
    return typeof got !== "string" || got === "repeated";
  }

  /** Sends every capture, changed or not, since another guest may be close by. A group is a packet. */
  #upload(now: number, seat: Seat): void {
    const due = this.#feeds.filter(({ stream, sent }) => stream.newest > sent);
    for (const feed of due) {
      if (feed.held === 0) feed.heldAt = now;
      else if (feed.held !== feed.stream.newest) this.#owner.counts.drops++;
      feed.held = feed.stream.newest;
    }
    // Bodies go first, and groups take turns when the link is full.
    due.sort((a, b) => a.stream.group.kind - b.stream.group.kind || a.heldAt - b.heldAt);
    for (const feed of due) if (this.#clear(now)) this.#put(now, seat, feed);
  }

  /** Says whether the link and the pipe have room for state. Messages may claim half of the link's budget. */
  #clear(now: number): boolean {
    const available = this.#budget.available(now);
    if (available - Math.min(this.link.backlog(), available / 2) > PACKET_COST) return !this.#pipe.congested();
    this.#budget.limited = true;
    return false;
  }

  #put(now: number, seat: Seat, feed: Feed): void {
    const revision = feed.stream.latest() as Revision;
    const baseline = now >= feed.refreshAt ? 0 : feed.acked;
    const w = new Writer();
    w.bool(true);
    w.uint(seat.slot);
    w.low(seat.generation, GENERATION_BITS);
    w.uint(feed.group);
    w.uint(Math.min(Math.round(this.#owner.own.age(now, revision)), MAX_AGE));
    feed.stream.write(w, revision, baseline);
    w.bool(false);
    this.#send(now, w.bytes());
    this.#flight.set(this.link.sent, [feed, revision.number]);
    if (baseline === 0) feed.refreshAt = now + REFRESH_PERIOD;
    this.waited = now - feed.heldAt;
    feed.held = 0;
    feed.sent = revision.number;
  }

  #send(now: number, payload: Uint8Array): void {
    const { counts } = this.#owner;
    // The link fills a transport's whole packet with messages. Padding, cut off again below, keeps it to ours.
    const padding = this.link.backlog() > 0 ? HEADROOM + PREFIX_SIZE : 0;
    const padded = this.link.send(now, concat(payload, new Uint8Array(padding)));
    const size = PREFIX_SIZE + padded.length - padding;
    if (this.#pipe.send(concat([this.#epoch, size & 0xff, size >> 8], padded.subarray(0, size - PREFIX_SIZE)))) {
      counts.packetsUp++;
      counts.bytesUp += size;
    } else counts.sendErrors++;
  }

  #end(now: number, why: Ending, linger: number): void {
    if (this.ending) return;
    const { roster } = this.#owner;
    this.ending = why;
    this.#closeAt = now + linger;
    for (const id of roster.fellows.keys()) roster.expect(now, id);
  }

  #malformed(): void {
    this.#owner.counts.badPackets++;
    this.leave(this.#now, { reason: "protocol", text: "the host sent a message that makes no sense" });
  }

  #vacate(id: number): void {
    for (const [slot, { player }] of this.#slots) if (player.id === id) this.#slots.delete(slot);
  }
}

import type { Body } from "./body.ts";
import { gather } from "./field.ts";
import { joined } from "./joint.ts";
import { addSpot, buried, meet, meetTriangle, patch, spot } from "./manifold.ts";
import { FACE_BIAS, narrow, SKIN } from "./separate.ts";
import type { State } from "./state.ts";
import { apart, dot, length, type Pool, V, ZERO } from "./vec.ts";

export const MAX_POINTS = 4;
/** How many contacts, each with its own normal, a body may have with one heightfield. */
export const MAX_FACINGS = 8;
/** The metres of spread that make up for a metre of gap, when points are chosen. */
const GAP_WEIGHT = 100;

class Point {
  /** From a's centre to its surface. */
  readonly arm = new V();
  gap = 0;
  impulse = 0;
}

/** Where a dynamic body a meets b, along one normal. */
export class Contact {
  a = 0;
  b = 0;
  /** From b to a. */
  readonly normal = new V();
  count = 0;
  readonly points = Array.from({ length: MAX_POINTS }, () => new Point());
  /** The impulses of the last sub-step, from which the next step starts. */
  readonly friction = new V();
  twist = 0;
  touching = false;
  /** At which they were closing. It lasts for one step. */
  speed = 0;

  at(index: number): Point {
    return this.points[index] as Point;
  }

  copy(c: Contact): void {
    this.a = c.a;
    this.b = c.b;
    this.normal.copy(c.normal);
    this.friction.copy(c.friction);
    this.count = c.count;
    this.twist = c.twist;
    this.touching = c.touching;
    this.speed = 0;
    for (let i = 0; i < c.count; i++) {
      const p = c.points[i] as Point;
      const own = this.at(i);
      own.arm.copy(p.arm);
      own.gap = p.gap;
      own.impulse = p.impulse;
    }
  }

  deepest(): Point {
    let best = this.at(0);
    for (let i = 1; i < this.count; i++) if (this.at(i).gap < best.gap) best = this.at(i);
    return best;
  }

  /** Whether this comes before the contacts of a pair. */
  precedes(a: number, b: number): boolean {
    return this.a < a || (this.a === a && this.b < b);
  }
}

const BLANK = /* @__PURE__ */ new Contact();
const middle = /* @__PURE__ */ new V();
const way = /* @__PURE__ */ new V();
const other = /* @__PURE__ */ new V();

/** Returns where a pair's contacts end, if they begin at `from`. */
export function endOfPair(contacts: Pool<Contact>, from: number, a: number, b: number): number {
  let end = from;
  while (end < contacts.count && contacts.at(end).a === a && contacts.at(end).b === b) end++;
  return end;
}

export function senses(w: State, c: Contact): boolean {
  return w.slotOf(c.a).traits.sensor || w.slotOf(c.b).traits.sensor;
}

export function collides(w: State, a: Body, b: Body): boolean {
  const ignored = ((a.ignoreLayers >> b.layer) | (b.ignoreLayers >> a.layer)) & 1;
  return !ignored && (a.group === 0 || a.group !== b.group) && !joined(w, a, b);
}

/** Replaces the contacts, and carries the old ones' impulses over. */
export function findContacts(w: State): void {
  const { bodies, contacts: old, previous: fresh } = w;
  w.tree.update(bodies);
  w.previous = old;
  w.contacts = fresh;
  fresh.count = 0;
  let next = 0;
  for (let i = 0; i < bodies.count; i++) {
    const a = bodies.at(i);
    if (!a.dynamic) continue;
    const found = w.tree.search(a.box, ZERO);
    for (let k = 0; k < found.count; k++) {
      const b = bodies.at(found.at(k));
      if ((b.dynamic && found.at(k) <= i) || !collides(w, a, b)) continue;
      while (next < old.count && old.at(next).precedes(a.handle, b.handle)) lose(w, old.at(next++));
      const own = next;
      const start = fresh.count;
      next = endOfPair(old, own, a.handle, b.handle);
      const moving = a.awake || b.awake;
      if (moving) collide(w, a, b);
      for (let c = own; c < next; c++) {
        if (moving) inherit(fresh, start, old.at(c));
        else fresh.next().copy(old.at(c));
      }
      if (next > own && fresh.count === start) lose(w, old.at(own));
    }
  }
  while (next < old.count) lose(w, old.at(next++));
}

/** Disturbs a sleeping body whose neighbour has left. */
function lose(w: State, c: Contact): void {
  disturb(w, c.a, c.b);
  disturb(w, c.b, c.a);
}

function disturb(w: State, sleeper: number, neighbour: number): void {
  const b = w.slotOf(sleeper);
  const { awake, traits } = w.slotOf(neighbour);
  if (w.has(sleeper) && !b.awake && (!w.has(neighbour) || (awake && !traits.sensor))) b.rest = b.islandRest = 0;
}

/**
 * Adds a pair's contacts. They include points that do not touch yet but could within the step, which is what stops a
 * fast body at a surface.
 */
function collide(w: State, a: Body, b: Body): void {
  const n = narrow;
  n.planar = w.planar;
  n.bias = FACE_BIAS;
  n.margin = SKIN + length(n.travel.sub(a.velocity, b.velocity).scale(n.travel, w.dt)) + a.swing + b.swing;
  const start = w.contacts.count;
  const { field } = b.traits;
  if (field ? buried(field, b.solid.center, a.solid) : meet(b.solid, a.solid)) {
    addPatch(w.contacts, a, b, start);
  } else if (field) {
    const triangles = gather(field, b.solid.center, a.box, ZERO);
    for (let i = 0; i < triangles.count; i++) {
      if (meetTriangle(field, b.solid.center, triangles.at(i), a.solid)) addPatch(w.contacts, a, b, start);
    }
  }
}

/**
 * Returns the contact, of the pair that begins at `start`, that faces as the narrow phase's result does, or a new one.
 * When the pair has too many, the farthest gives way.
 */
function contactFor(contacts: Pool<Contact>, start: number): Contact | undefined {
  let farthest: Contact | undefined;
  for (let i = start; i < contacts.count; i++) {
    const c = contacts.at(i);
    if (dot(c.normal, narrow.normal) > 0.99999) return c;
    if (!farthest || c.deepest().gap > farthest.deepest().gap) farthest = c;
  }
  if (!farthest || contacts.count - start < MAX_FACINGS) farthest = contacts.next();
  else if (farthest.deepest().gap <= narrow.gap) return undefined;
  farthest.copy(BLANK);
  farthest.normal.copy(narrow.normal);
  return farthest;
}

function addPatch(contacts: Pool<Contact>, a: Body, b: Body, start: number): void {
  const c = contactFor(contacts, start);
  if (!c) return;
  c.a = a.handle;
  c.b = b.handle;
  for (let i = 0; i < c.count; i++) {
    spot.at.add(a.solid.center, c.at(i).arm);
    spot.gap = c.at(i).gap;
    addSpot();
  }
  if (patch.count > MAX_POINTS) reduce();
  c.count = patch.count;
  c.speed = 0;
  for (let i = 0; i < c.count; i++) takeSpot(c, i, a, b);
}

function takeSpot(c: Contact, index: number, a: Body, b: Body): void {
  const s = patch.at(index);
  const p = c.at(index);
  p.arm.sub(s.at, a.solid.center);
  p.gap = s.gap;
  p.impulse = 0;
  way.add(b.velocity, way.cross(b.spin, way.sub(s.at, b.solid.center)));
  other.add(a.velocity, other.cross(a.spin, p.arm));
  c.speed = Math.max(c.speed, dot(way.sub(way, other), c.normal));
}

/**
 * Keeps four spots: the deepest, the farthest from it, and the farthest on each side of the line between those. A spot
 * counts for less, the farther it is from touching.
 */
function reduce(): void {
  middle.copy(ZERO);
  for (let i = 0; i < patch.count; i++) middle.plus(middle, patch.at(i).at, 1 / patch.count);
  promote(0);
  promote(1);
  way.sub(patch.at(1).at, patch.at(0).at).unit(way).cross(way, narrow.normal);
  promote(2);
  way.neg(way);
  promote(3);
  patch.count = MAX_POINTS;
}

/** Moves the best of the remaining spots to a place. */
function promote(kept: number): void {
  let best = kept;
  let most = -Infinity;
  for (let i = kept; i < patch.count; i++) {
    const { at, gap } = patch.at(i);
    const far = kept > 1 ? dot(at, way) : Math.sqrt(apart(at, kept === 0 ? middle : patch.at(0).at));
    const worth = far - gap * GAP_WEIGHT;
    if (worth > most) {
      best = i;
      most = worth;
    }
  }
  const displaced = patch.at(kept);
  patch.items[kept] = patch.at(best);
  patch.items[best] = displaced;
}

/**
 * Gives each old point's impulse to the new point that is most like it, in place and in normal. Friction follows the
 * point that bore the most.
 */
function inherit(fresh: Pool<Contact>, start: number, was: Contact): void {
  let heir: Contact | undefined;
  let heaviest = 0;
  for (let k = start; k < fresh.count; k++) fresh.at(k).touching ||= was.touching;
  for (let i = 0; i < was.count; i++) {
    const p = was.at(i);
    let owner: Contact | undefined;
    let nearest = 0;
    let least = Infinity;
    const { x, y, z } = p.arm;
    for (let k = start; k < fresh.count; k++) {
      const c = fresh.at(k);
      const unlike = 1 - dot(c.normal, was.normal);
      for (let m = 0; m < c.count && unlike < 0.1 && unlike < least; m++) {
        const { arm } = c.points[m] as Point;
        const cost = (arm.x - x) * (arm.x - x) + (arm.y - y) * (arm.y - y) + (arm.z - z) * (arm.z - z) + unlike;
        if (cost < least) {
          owner = c;
          nearest = m;
          least = cost;
        }
      }
    }
    if (!owner) return;
    owner.at(nearest).impulse += p.impulse;
    if (p.impulse > heaviest) {
      heir = owner;
      heaviest = p.impulse;
    }
  }
  if (!heir) return;
  heir.friction.add(heir.friction, was.friction);
  heir.twist += was.twist;
}

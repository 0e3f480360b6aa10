import { Body } from "./body.ts";
import { Contact, MAX_POINTS } from "./contact.ts";
import { Row } from "./row.ts";
import { SLOP } from "./separate.ts";
import type { Softness } from "./solver.ts";

/** The fastest that overlapping bodies are moved apart. */
const PUSH_OUT = 3;

const NO_BODY = /* @__PURE__ */ new Body();
const NO_CONTACT = /* @__PURE__ */ new Contact();

/** A contact that is being solved. It has a row for each point, two for sliding and one for twisting. */
export class Constraint {
  contact = NO_CONTACT;
  a = NO_BODY;
  b = NO_BODY;
  readonly rows = Array.from({ length: MAX_POINTS }, () => new Row());
  readonly first = new Row();
  readonly second = new Row();
  readonly twist = new Row();
  friction = 0;
  pushed = false;

  at(index: number): Row {
    return this.rows[index] as Row;
  }

  /** Applies each row's whole impulse again. */
  repeat(): void {
    const { a, b, rows } = this;
    const { count } = this.contact;
    let { x: ux, y: uy, z: uz } = a.velocity;
    let { x: sx, y: sy, z: sz } = a.spin;
    for (let i = 0; i < count + 3; i++) {
      const r = i < count ? (rows[i] as Row) : i === count ? this.first : i === count + 1 ? this.second : this.twist;
      const { impulse } = r;
      if (impulse === 0) continue;
      const ofA = impulse * a.invMass;
      ux += r.x * ofA;
      uy += r.y * ofA;
      uz += r.z * ofA;
      sx += r.turnAX * impulse;
      sy += r.turnAY * impulse;
      sz += r.turnAZ * impulse;
      if (!b.dynamic) continue;
      const { velocity: v, spin: t } = b;
      const ofB = impulse * b.invMass;
      v.set(v.x - r.x * ofB, v.y - r.y * ofB, v.z - r.z * ofB);
      t.set(t.x - r.turnBX * impulse, t.y - r.turnBY * impulse, t.z - r.turnBZ * impulse);
    }
    a.velocity.set(ux, uy, uz);
    a.spin.set(sx, sy, sz);
  }

  /**
   * Solves the points, then twisting, then sliding. This is where a step spends its time, so it is one loop that calls
   * nothing, with both bodies' velocities (u and v) and spins (s and t) in variables. The sums are those of `Row`.
   */
  solve(soft: Softness): void {
    const { a, b, rows, first, second } = this;
    const { count } = this.contact;
    let { x: ux, y: uy, z: uz } = a.velocity;
    let { x: vx, y: vy, z: vz } = b.velocity;
    let { x: sx, y: sy, z: sz } = a.spin;
    let { x: tx, y: ty, z: tz } = b.spin;
    // The sum of the points' impulses, and of their moments about the patch's middle.
    let load = 0;
    let leverage = 0;
    let forSecond = 0;
    for (let i = 0; i < count + 3; i++) {
      const r = i < count ? (rows[i] as Row) : i === count ? this.twist : i === count + 1 ? first : second;
      let wanted = forSecond;
      if (i < count || (load !== 0 && r !== second)) {
        const linear = r.x * (ux - vx) + r.y * (uy - vy) + r.z * (uz - vz);
        const speed =
          linear +
          (r.leverAX * sx + r.leverAY * sy + r.leverAZ * sz) -
          (r.leverBX * tx + r.leverBY * ty + r.leverBZ * tz);
        if (i < count) {
          const gap = r.gapNow;
          let change: number;
          if (gap > 0) {
            change = r.mass * (speed + gap * soft.perSecond);
            // The next sub-step may be another step's, with other contacts, so the rigid pass only eases off.
            if (soft.rate === 0 && gap > SLOP && change <= 0) change = 0;
          } else {
            change =
              r.mass * soft.massScale * (speed + Math.max(gap * soft.rate, -PUSH_OUT)) + soft.impulseScale * r.impulse;
          }
          wanted = r.impulse > change ? r.impulse - change : 0;
          load += wanted;
          leverage += wanted * r.radius;
        } else if (r !== first) {
          this.pushed = true;
          const firmest = this.friction * leverage;
          wanted = Math.max(-firmest, Math.min(firmest, r.impulse - r.mass * speed));
        } else {
          const o = second;
          const along = o.x * (ux - vx) + o.y * (uy - vy) + o.z * (uz - vz);
          const across =
            along +
            (o.leverAX * sx + o.leverAY * sy + o.leverAZ * sz) -
            (o.leverBX * tx + o.leverBY * ty + o.leverBZ * tz);
          const x = r.impulse - r.mass * speed;
          const y = o.impulse - r.mass * across;
          const most = this.friction * load;
          const square = x * x + y * y;
          const k = square > most * most ? most / Math.sqrt(square) : 1;
          wanted = x * k;
          forSecond = y * k;
        }
      }
      const change = wanted - r.impulse;
      r.impulse = wanted;
      if (change === 0) continue;
      const ofA = change * a.invMass;
      ux += r.x * ofA;
      uy += r.y * ofA;
      uz += r.z * ofA;
      sx += r.turnAX * change;
      sy += r.turnAY * change;
      sz += r.turnAZ * change;
      if (!b.dynamic) continue;
      const ofB = change * b.invMass;
      vx -= r.x * ofB;
      vy -= r.y * ofB;
      vz -= r.z * ofB;
      tx -= r.turnBX * change;
      ty -= r.turnBY * change;
      tz -= r.turnBZ * change;
    }
    a.velocity.set(ux, uy, uz);
    a.spin.set(sx, sy, sz);
    if (!b.dynamic) return;
    b.velocity.set(vx, vy, vz);
    b.spin.set(tx, ty, tz);
  }

  /** Brings the points' gaps up to date. Only a move changes them. */
  measureGaps(): void {
    for (let i = 0; i < this.contact.count; i++) this.at(i).measureGap(this.a, this.b);
  }
}

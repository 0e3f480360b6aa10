import type { Body } from "./body.ts";
import { Bounds, dot, Indices, Pool, V, X, Y, Z } from "./vec.ts";

/** How many times the tree is refitted before it is built anew. */
const TREE_LIFE = 64;

class Node {
  readonly box = new Bounds();
  /** Of a leaf's body, or -1. */
  slot = -1;
  /** The node after all of this one's descendants. */
  next = 0;
}

const span = /* @__PURE__ */ new Bounds();
const size = /* @__PURE__ */ new V();

/**
 * The broad phase: a hierarchy of the bodies' bounds. Its shape is no part of the state, and shows in no result, since
 * a search returns exactly the bodies whose own bounds pass, in the order of their slots.
 */
export class Tree {
  /** Whether the leaves are the live bodies. */
  built = false;
  /** Whether each node holds those below it. */
  fitted = false;
  private age = 0;
  /** Each is followed by its first child. */
  private readonly nodes = new Pool(() => new Node());
  private readonly order = new Indices();
  private readonly found = new Indices();

  update(bodies: Pool<Body>): void {
    if (this.built && this.fitted) return;
    const { nodes, order } = this;
    if (++this.age > TREE_LIFE || !this.built) {
      nodes.count = order.count = this.age = 0;
      for (let slot = 0; slot < bodies.count; slot++) if (bodies.at(slot).live) order.push(slot);
      if (order.count > 0) this.split(bodies, 0, order.count, 0);
    }
    for (let i = nodes.count - 1; i >= 0; i--) {
      const { box, slot } = nodes.at(i);
      if (slot >= 0) {
        box.copy(bodies.at(slot).box);
      } else {
        const first = nodes.at(i + 1);
        const second = nodes.at(first.next);
        box.lo.lower(first.box.lo, second.box.lo);
        box.hi.upper(first.box.hi, second.box.hi);
      }
    }
    this.built = this.fitted = true;
  }

  /** Adds the nodes for some bodies, parting them at the middle of the longest side of their centres' bounds. */
  private split(bodies: Pool<Body>, from: number, to: number, depth: number): void {
    const { nodes, order } = this;
    const node = nodes.next();
    node.next = nodes.count + 2 * (to - from - 1);
    node.slot = to - from === 1 ? order.at(from) : -1;
    if (node.slot >= 0) return;
    const { lo, hi } = span;
    hi.copy(lo.copy(bodies.at(order.at(from)).solid.center));
    for (let i = from; i < to; i++) {
      const { center } = bodies.at(order.at(i)).solid;
      lo.lower(lo, center);
      hi.upper(hi, center);
    }
    size.sub(hi, lo);
    const axis = size.x >= size.y && size.x >= size.z ? X : size.y >= size.z ? Y : Z;
    const middle = dot(size.add(lo, hi), axis) / 2;
    let cut = from;
    for (let i = from; i < to; i++) {
      const slot = order.at(i);
      if (dot(bodies.at(slot).solid.center, axis) < middle) {
        order.items[i] = order.at(cut);
        order.items[cut++] = slot;
      }
    }
    if (cut === from || depth > 32) cut = (from + to) >> 1;
    this.split(bodies, from, cut, depth + 1);
    this.split(bodies, cut, to, depth + 1);
  }

  /** Returns the slots of the bodies that a box meets as it moves by `travel`. They are good until the next search. */
  search(box: Bounds, travel: V): Indices {
    const { nodes, found } = this;
    const still = travel.isZero();
    const whole = still ? box : span.copy(box).sweep(travel);
    found.count = 0;
    for (let i = 0; i < nodes.count; ) {
      const node = nodes.at(i);
      if (!whole.meets(node.box) || (!still && !box.crosses(node.box, travel))) {
        i = node.next;
        continue;
      }
      i++;
      if (node.slot < 0) continue;
      let place = found.count++;
      for (; place > 0 && found.at(place - 1) > node.slot; place--) found.items[place] = found.at(place - 1);
      found.items[place] = node.slot;
    }
    return found;
  }
}

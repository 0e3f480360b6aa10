import { type Contact, endOfPair } from "./contact.ts";
import type { State } from "./state.ts";
import { type Pool, V, ZERO } from "./vec.ts";

/** A contact event, as a world keeps it. */
export class Touch {
  began = false;
  a = 0;
  b = 0;
  readonly point = new V();
  readonly normal = new V();
  speed = 0;

  copy(e: Touch): void {
    this.began = e.began;
    this.a = e.a;
    this.b = e.b;
    this.point.copy(e.point);
    this.normal.copy(e.normal);
    this.speed = e.speed;
  }
}

function firstTouching(contacts: Pool<Contact>, from: number, to: number): Contact | undefined {
  for (let i = from; i < to; i++) if (contacts.at(i).touching) return contacts.at(i);
  return undefined;
}

/** Compares the pairs that touch with those that did before the step. */
export function reportContacts(w: State): void {
  const { previous: old, contacts: fresh } = w;
  for (let i = 0, k = 0; i < old.count || k < fresh.count; ) {
    const isNew = i === old.count || (k < fresh.count && fresh.at(k).precedes(old.at(i).a, old.at(i).b));
    const { a, b } = isNew ? fresh.at(k) : old.at(i);
    const oldEnd = endOfPair(old, i, a, b);
    const freshEnd = endOfPair(fresh, k, a, b);
    const was = firstTouching(old, i, oldEnd);
    const is = firstTouching(fresh, k, freshEnd);
    i = oldEnd;
    k = freshEnd;
    if (!was === !is) continue;
    const e = w.events.next();
    e.began = !was;
    e.a = a;
    e.b = b;
    e.speed = is ? is.speed : 0;
    e.normal.copy(is ? is.normal : ZERO);
    if (is) e.point.add(w.slotOf(a).solid.center, is.deepest().arm);
    else e.point.copy(ZERO);
  }
}

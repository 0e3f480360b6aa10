/** Returns the index of the newest item at or before a tick, or -1. The items are in the order of their ticks. */
export function find(items: readonly { tick: number }[], tick: number): number {
  let i = items.length - 1;
  while (i >= 0 && (items[i] as { tick: number }).tick > tick) i--;
  return i;
}

/** Returns the item nearest to an index, from a list that is not empty. */
export function nearest<Item>(items: readonly Item[], i: number): Item {
  return items[Math.max(0, Math.min(i, items.length - 1))] as Item;
}

/** Adds an item in its place and keeps the newest few. Says whether its tick was new. */
export function insert<Item extends { tick: number }>(items: Item[], item: Item, kept: number): boolean {
  const before = find(items, item.tick);
  if (before >= 0 && items[before]?.tick === item.tick) return false;
  if (before + 1 === items.length) items.push(item);
  else items.splice(before + 1, 0, item);
  if (items.length > kept) items.shift();
  return true;
}

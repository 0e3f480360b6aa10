// What the bundler's rewriting calls. It follows the module's code in one function, so it holds only declarations.
// biome-ignore-all lint/correctness/noUnusedVariables: the calls are written by the bundler

declare let __sametick_depth: number;

type Order = (a: unknown, b: unknown) => number;
type Sort = (this: unknown[], order?: Order) => unknown[];

function __sametick_tooDeep(limit: number): never {
  __sametick_depth--;
  throw new RangeError(`call depth exceeded: calls are nested more than ${limit} deep; use a list, not a recursion`);
}

/** Stands in for what an object literal spreads. */
function __sametick_spread(source: unknown): unknown {
  return typeof source === "string" ? Object(source) : source;
}

/** Stands in for a list whose `sort` or `toSorted` is about to be called. Anything else passes through. */
function __sametick_sorter(target: unknown): unknown {
  if (!Array.isArray(target) && !ArrayBuffer.isView(target)) return target;
  const list = target as unknown[];
  return {
    sort: (order?: Order) => __sametick_fixed(list.sort as Sort).call(list, order),
    toSorted: (order?: Order) => __sametick_fixed(list.toSorted as Sort).call(list, order),
  };
}

/** Replaces an engine's own sort. Without an order the language leaves engines no choice, so theirs will do. */
function __sametick_fixed(method: Sort): Sort {
  const typed = Uint8Array.prototype as unknown as Record<string, Sort>;
  const copies = method === Array.prototype.toSorted || method === typed.toSorted;
  if (!copies && method !== Array.prototype.sort && method !== typed.sort) return method;
  return function (order) {
    if (typeof order !== "function") return method.call(this, order);
    const list = !copies ? this : ArrayBuffer.isView(this) ? this.slice() : Array.from(this);
    const items: unknown[] = [];
    let filled = 0;
    for (let i = 0; i < list.length; i++) {
      if (list[i] !== undefined) items.push(list[i]);
      if (i in list) filled++;
    }
    const sorted = __sametick_mergeSort(items, order);
    // As the language has it, undefined goes last, and holes after that.
    for (let i = 0; i < filled; i++) list[i] = sorted[i];
    for (let i = filled; i < list.length; i++) delete list[i];
    return list;
  };
}

/** A stable sort, whose comparisons are the same everywhere even when the order contradicts itself. */
function __sametick_mergeSort(items: unknown[], order: Order): unknown[] {
  const count = items.length;
  let from = items;
  let to = items.slice();
  for (let run = 1; run < count; run *= 2) {
    for (let at = 0; at < count; ) {
      const middle = Math.min(at + run, count);
      const end = Math.min(middle + run, count);
      let left = at;
      let right = middle;
      while (left < middle && right < end) to[at++] = order(from[left], from[right]) > 0 ? from[right++] : from[left++];
      while (left < middle) to[at++] = from[left++];
      while (right < end) to[at++] = from[right++];
    }
    const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

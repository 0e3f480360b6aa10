// A tree of boxes, made for one batch of questions. Its shape never changes an answer. The port of Go's internal/spatial.

/** Items in a leaf. */
const LEAF = 8;
/** So few questions are answered sooner than a tree is made. */
const FEW = 8;

/** Six numbers a box: the least x, y and z, and then the greatest. */
export type Boxes = Float64Array;

export interface Branch {
  box: number[];
  /** Its part of the tree's `order`. */
  first: number;
  end: number;
  /** A leaf has neither. The low one's items lie below `middle` along `axis`. */
  low: Branch | undefined;
  high: Branch | undefined;
  axis: number;
  middle: number;
}

export interface Tree {
  root: Branch;
  order: Int32Array;
}

function branchOf(boxes: Boxes, order: Int32Array, first: number, end: number): Branch {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let i = first; i < end; i++) {
    const at = 6 * (order[i] as number);
    for (let axis = 0; axis < 3; axis++) {
      const least = boxes[at + axis] as number;
      const greatest = boxes[at + axis + 3] as number;
      if (least < (box[axis] as number)) box[axis] = least;
      if (greatest > (box[axis + 3] as number)) box[axis + 3] = greatest;
    }
  }
  return { box, first, end, low: undefined, high: undefined, axis: 0, middle: 0 };
}

/** It does not recurse, since a module's calls are counted, and on the server Go makes these. */
export function buildTree(boxes: Boxes, questions: number): Tree {
  const order = new Int32Array(boxes.length / 6);
  for (let i = 0; i < order.length; i++) order[i] = i;
  const root = branchOf(boxes, order, 0, order.length);
  const todo = questions > FEW ? [root] : [];
  for (let branch = todo.pop(); branch; branch = todo.pop()) {
    const { box, first, end } = branch;
    if (end - first <= LEAF) continue;
    const side = (along: number): number => (box[along + 3] as number) - (box[along] as number);
    let axis = side(1) > side(0) ? 1 : 0;
    if (side(2) > side(axis)) axis = 2;
    const twiceMiddle = (box[axis] as number) + (box[axis + 3] as number);
    let split = first;
    for (let i = first; i < end; i++) {
      const item = order[i] as number;
      if ((boxes[6 * item + axis] as number) + (boxes[6 * item + axis + 3] as number) < twiceMiddle) {
        order[i] = order[split] as number;
        order[split++] = item;
      }
    }
    if (split === first || split === end) split = (first + end) >> 1;
    branch.axis = axis;
    branch.middle = twiceMiddle / 2;
    branch.low = branchOf(boxes, order, first, split);
    branch.high = branchOf(boxes, order, split, end);
    todo.push(branch.low, branch.high);
  }
  return { root, order };
}

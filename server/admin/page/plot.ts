const COLORS = ["#4cc2ff", "#ffb454", "#7ddc8a", "#ff7eb6", "#b69cff", "#f2e863"] as const;
const DIM = "#93a0b3";
/** A plot fills with this many samples, and then squeezes up to the most that it keeps. */
const [FEWEST, MOST] = [20, 300];
/** A rate is over this many samples, since rooms add to the server's counts only once a second. */
const RATE_SAMPLES = 4;

/** Three figures, at most. */
export function brief(value: number): string {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(value < 0.1 ? 2 : 3)));
}

/** Follows counters that only grow. */
export class Growth {
  readonly #samples: number[][] = [];

  /** Returns how much each has grown lately. After a restart of the server that is 0. */
  add(counts: number[]): number[] {
    if (this.#samples.at(-1)?.some((last, i) => last > (counts[i] ?? 0))) this.#samples.length = 0;
    if (this.#samples.push(counts) > RATE_SAMPLES) this.#samples.shift();
    return counts.map((count, i) => count - (this.#samples[0]?.[i] ?? count));
  }
}

function clear(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return pen;
}

/** Lines over time, from zero, with their newest values as the caption. */
export class Plot {
  readonly #canvas = document.createElement("canvas");
  readonly #lines: { name: string; color: string; label: HTMLElement; values: number[] }[];

  constructor(figure: HTMLElement, title: string, names: string[]) {
    const caption = document.createElement("figcaption");
    this.#lines = names.map((name, i) => {
      const [color, label] = [COLORS[i] ?? DIM, document.createElement("span")];
      label.style.color = color;
      return { name, color, label, values: [] };
    });
    caption.append(title, ...this.#lines.map((line) => line.label));
    figure.replaceChildren(caption, this.#canvas);
  }

  add(...sample: number[]): void {
    for (const [i, { name, label, values }] of this.#lines.entries()) {
      if (values.push(sample[i] ?? 0) > MOST) values.shift();
      label.textContent = `${name} ${brief(sample[i] ?? 0)}`;
    }
    const [pen, width, height] = [clear(this.#canvas), this.#canvas.clientWidth, this.#canvas.clientHeight];
    const top = Math.max(...this.#lines.flatMap((line) => line.values));
    const [ceiling, floor] = [18, height - 1];
    pen.fillStyle = "#2b3442";
    for (const y of [ceiling, floor]) pen.fillRect(0, y, width, 1);
    pen.fillStyle = DIM;
    pen.fillText(brief(top), 0, ceiling - 4);
    pen.lineWidth = 1.5;
    for (const { color, values } of this.#lines) {
      const step = width / (Math.max(FEWEST, values.length) - 1);
      pen.beginPath();
      for (const [i, value] of values.entries()) {
        pen.lineTo(width - (values.length - 1 - i) * step, floor - (value / (top || 1)) * (floor - ceiling));
      }
      pen.strokeStyle = color;
      pen.stroke();
    }
  }
}

/** Draws entities from above, with a colour for each kind. The reach only grows, so that the view holds still. */
export class Chart {
  readonly #canvas: HTMLCanvasElement;
  readonly #kinds = new Map<string, string>();
  #reach = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  draw(entities: { id: string; kind: string; owner: string; x: number; y: number }[]): void {
    const margin = 22;
    const [pen, width, height] = [clear(this.#canvas), this.#canvas.clientWidth, this.#canvas.clientHeight];
    const [xs, ys, was] = [entities.map((e) => e.x), entities.map((e) => e.y), this.#reach];
    const [left, right] = [Math.min(was.left, ...xs), Math.max(was.right, ...xs)];
    const [bottom, top] = [Math.min(was.bottom, ...ys), Math.max(was.top, ...ys)];
    this.#reach = { left, right, bottom, top };
    const scale = Math.min((width - 2 * margin) / (right - left || 1), (height - 2 * margin) / (top - bottom || 1));
    for (const e of entities) {
      const color = this.#kinds.get(e.kind) ?? COLORS[this.#kinds.size % COLORS.length] ?? DIM;
      this.#kinds.set(e.kind, color);
      const [x, y] = [width / 2 + (e.x - (left + right) / 2) * scale, height / 2 - (e.y - (bottom + top) / 2) * scale];
      pen.fillStyle = color;
      pen.beginPath();
      pen.arc(x, y, e.owner ? 4 : 2.5, 0, 2 * Math.PI);
      pen.fill();
      if (e.owner === e.id) pen.fillText(e.id, x + 6, y + 4);
    }
  }
}

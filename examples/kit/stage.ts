import { element } from "./dom.ts";

export interface Point {
  x: number;
  y: number;
}

/** A canvas that fills the window, and a camera on a world whose y points up. */
export class Stage {
  readonly canvas: HTMLCanvasElement = element("canvas", "stage");
  readonly pen: CanvasRenderingContext2D;
  /** The point of the world at the window's centre. */
  readonly camera: Point = { x: 0, y: 0 };
  /** A shake of the camera. It moves the picture, but not the aim: `toWorld` leaves it out. */
  jolt: Point = { x: 0, y: 0 };
  /** In CSS pixels. */
  width = 0;
  height = 0;
  /** CSS pixels in a world unit. */
  scale = 1;
  readonly #area: number;

  /** A window of any shape shows the same area, in square world units. */
  constructor(area: number) {
    const pen = this.canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.pen = pen;
    this.#area = area;
    document.body.prepend(this.canvas);
    this.#fit();
  }

  /** Starts a frame. */
  clear(colour: string): void {
    this.#fit();
    this.inPixels();
    this.pen.fillStyle = colour;
    this.pen.fillRect(0, 0, this.width, this.height);
  }

  /** From here on, the pen draws in CSS pixels. */
  inPixels(): void {
    this.pen.setTransform(this.canvas.width / this.width, 0, 0, this.canvas.height / this.height, 0, 0);
  }

  /** From here on, the pen draws in world units. Text would be upside down. */
  inWorld(): void {
    const origin = this.toPixels({ x: 0, y: 0 });
    this.inPixels();
    this.pen.transform(this.scale, 0, 0, -this.scale, origin.x, origin.y);
  }

  toPixels({ x, y }: Point): Point {
    return {
      x: this.width / 2 + (x - this.camera.x - this.jolt.x) * this.scale,
      y: this.height / 2 - (y - this.camera.y - this.jolt.y) * this.scale,
    };
  }

  toWorld({ x, y }: Point): Point {
    return {
      x: this.camera.x + (x - this.width / 2) / this.scale,
      y: this.camera.y - (y - this.height / 2) / this.scale,
    };
  }

  // Asked every frame, since a move to another screen changes the pixel ratio without an event.
  #fit(): void {
    this.width = Math.max(1, innerWidth);
    this.height = Math.max(1, innerHeight);
    this.scale = Math.sqrt((this.width * this.height) / this.#area);
    const width = Math.ceil(this.width * devicePixelRatio);
    const height = Math.ceil(this.height * devicePixelRatio);
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
  }
}

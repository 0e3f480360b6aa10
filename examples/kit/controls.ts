import type { Point, Stage } from "./stage.ts";

/** A key by its place on the keyboard, as in `KeyboardEvent.code`, or one of the mouse's buttons. */
export type Control =
  "MouseLeft" | "MouseRight" | "Space" | "ShiftLeft" | `Key${string}` | `Digit${number}` | `Arrow${string}`;

/** A flat stage, or a 3D view. */
type Screen = Pick<Stage, "canvas" | "width" | "height" | "toWorld">;

const MOUSE_BUTTONS: Record<number, Control> = { 0: "MouseLeft", 2: "MouseRight" };
/** Keys that would otherwise scroll the page, or work whatever has the focus. */
const CLAIMED = /^(Space|Arrow)/;

/** The keyboard and the mouse, to be read once a frame. */
export class Controls {
  readonly #stage: Screen;
  readonly #down = new Set<string>();
  /** What went down since the last frame, so that a tap between two frames counts. */
  readonly #tapped = new Set<string>();
  #mouse: Point;

  constructor(stage: Screen) {
    this.#stage = stage;
    this.#mouse = { x: stage.width, y: stage.height / 2 };
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (CLAIMED.test(event.code)) event.preventDefault();
      if (event.repeat) this.#down.add(event.code);
      else this.#press(event.code);
    });
    addEventListener("keyup", (event) => {
      // macOS reports no release of a key that went up while Command was down.
      if (event.key === "Meta") this.#down.clear();
      this.#down.delete(event.code);
    });
    addEventListener("mousemove", (event) => {
      this.#mouse = { x: event.clientX, y: event.clientY };
    });
    stage.canvas.addEventListener("mousedown", (event) => this.#press(MOUSE_BUTTONS[event.button]));
    stage.canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    // Capturing, since a panel under the mouse may keep its events to itself.
    addEventListener("mouseup", (event) => this.#down.delete(MOUSE_BUTTONS[event.button] ?? ""), { capture: true });
    // A window without the focus is told of no release.
    addEventListener("blur", () => {
      this.#down.clear();
      this.#tapped.clear();
    });
  }

  /** Whether any of these is down, or was since the last frame. */
  held(...controls: Control[]): boolean {
    return controls.some((control) => this.#down.has(control) || this.#tapped.has(control));
  }

  /** Whether it went down since the last frame. */
  pressed(control: Control): boolean {
    return this.#tapped.has(control);
  }

  /** WASD and the arrows, from -1 to 1 on each axis. */
  stick(): Point {
    return {
      x: Number(this.held("KeyD", "ArrowRight")) - Number(this.held("KeyA", "ArrowLeft")),
      y: Number(this.held("KeyW", "ArrowUp")) - Number(this.held("KeyS", "ArrowDown")),
    };
  }

  /** The point of the world under the mouse. */
  pointer(): Point {
    return this.#stage.toWorld(this.#mouse);
  }

  /** The yaw from a point toward the mouse, rounded as the server will get it. */
  aimFrom(from: Point): number {
    const to = this.pointer();
    return Math.fround(Math.atan2(to.y - from.y, to.x - from.x));
  }

  /** Call it when a frame has read all that it needs. */
  endFrame(): void {
    this.#tapped.clear();
  }

  #press(control: string | undefined): void {
    if (control === undefined) return;
    this.#down.add(control);
    this.#tapped.add(control);
  }
}

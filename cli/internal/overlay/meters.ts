import type { Telemetry } from "sametick";
import { element } from "./panel.ts";

const LABELS = ["Round trip", "Packet loss", "View delay", "Down / up", "Corrections"] as const;
const UNKNOWN = "–";

/** A session, or a relay, which has neither one view delay nor corrections. */
interface Measured {
  status: string;
  telemetry: Pick<Telemetry, "roundTripMs" | "loss" | "bytesDown" | "bytesUp"> & Partial<Telemetry>;
}

/** What the page's session has measured. */
export class Meters {
  /** The gist, for the collapsed overlay. */
  readonly headline: HTMLElement = element("span");
  readonly table: HTMLElement = element("dl");
  readonly #cells = LABELS.map((label) => ({ label, cell: element("dd", UNKNOWN) }));
  #session: Measured | undefined;
  #last = { at: 0, bytesDown: 0, bytesUp: 0 };

  constructor() {
    for (const { label, cell } of this.#cells) this.table.append(element("dt", label), cell);
  }

  watch(session: Measured): void {
    const { bytesDown, bytesUp } = session.telemetry;
    this.#session = session;
    this.#last = { at: performance.now(), bytesDown, bytesUp };
  }

  refresh(now: number): void {
    if (!this.#session || now <= this.#last.at) return;
    const { roundTripMs, loss, viewDelayMs, bytesDown, bytesUp, corrections } = this.#session.telemetry;
    const elapsedMs = now - this.#last.at;
    // A byte a millisecond is a kilobyte a second.
    const down = (bytesDown - this.#last.bytesDown) / elapsedMs;
    const up = (bytesUp - this.#last.bytesUp) / elapsedMs;
    this.#last = { at: now, bytesDown, bytesUp };

    const readings: Record<(typeof LABELS)[number], string> = {
      "Round trip": `${Math.round(roundTripMs)} ms`,
      "Packet loss": `${(loss * 100).toFixed(1)}%`,
      "View delay": viewDelayMs === undefined ? UNKNOWN : `${Math.round(viewDelayMs)} ms`,
      "Down / up": `${down.toFixed(1)} / ${up.toFixed(1)} kB/s`,
      Corrections: String(corrections ?? UNKNOWN),
    };
    const { status } = this.#session;
    for (const { label, cell } of this.#cells) cell.textContent = status === "connected" ? readings[label] : UNKNOWN;
    this.headline.textContent = status === "connected" ? readings["Round trip"] : status;
  }
}

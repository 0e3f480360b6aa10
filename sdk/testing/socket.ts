import type { Page } from "./page.ts";

const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];

/** A page's WebSocket, over a pipe of the Go host's simulated network. */
export class Socket {
  readonly OPEN = OPEN;
  readyState = CONNECTING;
  bufferedAmount = 0;
  binaryType = "blob";
  onopen: (() => void) | null = null;
  onclose: (() => void) | null = null;
  onmessage: ((event: { data: unknown }) => void) | null = null;
  /** How many packets the page gave it. */
  sent = 0;
  /** Stands between the network and the page. */
  tamper: (packet: Uint8Array) => Uint8Array[] = (packet) => [packet];
  /** The page hears of the close this much later. */
  closeDelay = 0;

  readonly #page: Page;
  #pipe: number | undefined;

  constructor(page: Page, url: string) {
    this.#page = page;
    const { match } = page;
    const answer = (admitted: boolean) => {
      if (!admitted) return this.#closed();
      if (this.readyState !== CONNECTING) return;
      this.readyState = OPEN;
      this.onopen?.();
    };
    page.after(page.roundTrip(), () => {
      if (page.isCut() || this.readyState !== CONNECTING) return this.#closed();
      this.#pipe = match.dial(new URL(url).searchParams.get("ticket") ?? "", answer, (packet) => {
        if (!packet) this.#closed();
        else if (!page.isCut()) for (const each of this.tamper(packet)) this.deliver(each);
      });
    });
  }

  deliver(packet: Uint8Array | string): void {
    if (this.binaryType !== "arraybuffer") throw new Error("the page would be given a Blob");
    if (this.readyState !== OPEN || this.#page.gone) return;
    this.onmessage?.({ data: typeof packet === "string" ? packet : packet.slice().buffer });
  }

  send(packet: Uint8Array): void {
    if (this.readyState === CONNECTING) throw new Error("InvalidStateError");
    this.sent++;
    if (this.readyState === OPEN && !this.#page.isCut()) this.#page.match.send(this.#pipe as number, packet);
  }

  close(): void {
    if (this.readyState >= CLOSING) return;
    this.readyState = CLOSING;
    const pipe = this.#pipe;
    const { match, cutUntil } = this.#page;
    if (pipe !== undefined) match.at(Math.max(match.now, cutUntil), () => match.send(pipe));
  }

  /** Both ends see it close at once. */
  reset(): void {
    if (this.readyState === CLOSED) return;
    this.readyState = CLOSED;
    if (this.#pipe !== undefined) this.#page.match.send(this.#pipe);
    this.#page.after(0, () => this.onclose?.());
  }

  #closed(): void {
    const page = this.#page;
    page.after(Math.max(0, page.cutUntil - page.match.now) + this.closeDelay, () => {
      if (this.readyState === CLOSED) return;
      this.readyState = CLOSED;
      this.onclose?.();
    });
  }
}

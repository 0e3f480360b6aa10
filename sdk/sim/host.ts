/** What runs a bundle gives it. Only the SDK's own code reads this. */
export interface Host {
  /** Real time, which differs between machines. */
  wallMs(): number;
}

declare const __sametick_host: Host | undefined;

/** Undefined outside a bundle. */
export const host: Host | undefined = typeof __sametick_host === "undefined" ? undefined : __sametick_host;

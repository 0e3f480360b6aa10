import { type Grant, type Request, SessionError } from "../seats/protocol.ts";

/** Does the join step. It throws a `SessionError` if the server said no, and any other error if none answered. */
export async function join(address: string, request: Request, signal: AbortSignal): Promise<Grant> {
  let response: Response;
  try {
    // Without a content type the request needs no preflight, which saves a round trip.
    response = await fetch(address, { method: "POST", body: JSON.stringify(request), signal });
  } catch (cause) {
    throw new Error(`${address} did not answer: ${(cause as Error).message}`);
  }
  const answer: Partial<Grant & SessionError> | undefined = await response.json().catch(() => undefined);
  if (response.ok && typeof answer?.ticket === "string") return answer as Grant;
  if (!response.ok && typeof answer?.code === "string") throw new SessionError(answer.code, String(answer.message));
  throw new Error(`${address} answered ${response.status}, and not as a Sametick server does`);
}

import type { Session } from "sametick";
import { element } from "./panel.ts";

const POLL_MS = 250;
/** While the server is away. */
const RETRY_MS = 2000;

const STYLE = `
:host { all: initial; position: fixed; inset: 12px 12px auto; z-index: 2147483647; }
div {
  max-height: 60vh; overflow: auto; padding: 12px 16px; border: 1px solid #ff8095; border-radius: 8px;
  background: #1e0a10f2; color: #f2f6ff; font: 14px/1.5 system-ui, sans-serif;
}
strong { color: #ff8095; }
pre { margin: 6px 0 0; font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
button { float: right; font: inherit; cursor: pointer; color-scheme: dark; }
`;

interface Status {
  version: string;
  /** It changes when the rooms start again. */
  rooms: string;
  problem: { title: string; text: string } | null;
}

/** Reloads the page after a good save, and shows what is wrong with a broken one. */
export async function followSaves(session: () => Session | undefined): Promise<void> {
  const version = new URL(import.meta.url).searchParams.get("version");
  const show = createNotice();
  let rooms: string | undefined;
  for (;;) {
    const status = await fetchStatus();
    if (status && status.version !== version) return reload(status.rooms === rooms ? undefined : session()?.room.code);
    if (status) show(status.problem);
    rooms ??= status?.rooms;
    await new Promise((resolve) => setTimeout(resolve, status ? POLL_MS : RETRY_MS));
  }
}

async function fetchStatus(): Promise<Status | undefined> {
  try {
    return await (await fetch("/dev/status")).json();
  } catch {
    return undefined;
  }
}

/** An address that names a room that has ended would be refused. */
function reload(endedRoom: string | undefined): void {
  const address = new URL(location.href);
  for (const [key, value] of [...address.searchParams]) {
    if (value.toUpperCase() === endedRoom) address.searchParams.delete(key);
  }
  history.replaceState(history.state, "", address);
  location.reload();
}

function createNotice(): (problem: Status["problem"]) => void {
  const host = document.createElement("sametick-problem");
  const [title, text, hide] = [element("strong"), element("pre"), element("button", "Hide")];
  const notice = element("div", hide, title, text);
  notice.role = "alert";
  hide.addEventListener("click", () => host.remove());
  for (const type of ["pointerdown", "mousedown"]) notice.addEventListener(type, (event) => event.stopPropagation());
  host.attachShadow({ mode: "open" }).append(element("style", STYLE), notice);

  return (problem) => {
    if ((problem?.text ?? "") === text.textContent) return;
    title.textContent = problem?.title ?? "";
    text.textContent = problem?.text ?? "";
    if (problem) document.documentElement.append(host);
    else host.remove();
  };
}

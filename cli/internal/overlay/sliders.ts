import { element } from "./panel.ts";

const ROUTE = "/dev/network";

const SLIDERS = [
  { field: "latency", label: "Latency", unit: " ms", max: 300, hint: "Delay added each way" },
  { field: "jitter", label: "Jitter", unit: " ms", max: 100, hint: "How much the delay varies" },
  { field: "loss", label: "Loss", unit: "%", max: 50, hint: "Packets dropped each way" },
] as const;

/** The part of the simulated network that has sliders. */
type Network = Record<(typeof SLIDERS)[number]["field"], number>;

/** Returns the network as it stands, after the change if there is one. */
async function request(change?: Partial<Network>): Promise<Network> {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) };
  const response = await fetch(ROUTE, change ? post : {});
  if (!response.ok) throw new Error(`${ROUTE}: ${response.status} ${await response.text()}`);
  return response.json();
}

/** Sliders that show and set the server's simulated network. */
export function createSliders(): HTMLElement {
  const problem = element("p");
  let queue = Promise.resolve();
  // One request at a time, so the last move of a slider is the one that stands.
  const inTurn = (job: () => Promise<unknown>): void => {
    queue = queue.then(job).then(
      () => problem.replaceChildren(),
      (error: Error) => problem.replaceChildren(error.message),
    );
  };

  const rows = SLIDERS.map(({ field, label, unit, max, hint }) => {
    const slider = Object.assign(element("input"), { type: "range", name: field, value: "0", disabled: true });
    const figure = element("output");
    const row = Object.assign(element("label", label, slider, figure), { title: hint });
    slider.addEventListener("input", () => figure.replaceChildren(slider.value + unit));
    slider.addEventListener("change", () => {
      const change = { [field]: slider.valueAsNumber };
      inTurn(() => request(change));
    });
    const show = (network: Network): void => {
      // A flag can ask for more than the slider's usual range.
      slider.max = String(Math.max(max, Math.ceil(network[field])));
      slider.valueAsNumber = network[field];
      slider.disabled = false;
      figure.replaceChildren(network[field] + unit);
    };
    return { row, show };
  });

  const refresh = (): void =>
    inTurn(async () => {
      const network = await request();
      for (const { show } of rows) show(network);
    });
  refresh();
  // Another tab may have moved them meanwhile.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  return element("div", ...rows.map(({ row }) => row), problem);
}

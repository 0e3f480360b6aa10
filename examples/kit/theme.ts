export const FONT = 'system-ui, "Segoe UI", Roboto, sans-serif';
export const NIGHT = "#070a14";
export const WHITE = "#f2f6ff";
export const DANGER = "#ff4d6a";

const SEAT_COLOURS = [
  "#ff6b81",
  "#ffc145",
  "#7ee05a",
  "#b78cff",
  "#ff9248",
  "#ff7de3",
  "#6f9bff",
  "#e4f05a",
  "#3fe0a8",
  "#d9b08c",
];
/** No seat has it, so players find themselves at a glance. */
export const OWN_COLOUR = "#4de1ff";

export function seatColour(seat: number): string {
  return SEAT_COLOURS[(seat - 1) % SEAT_COLOURS.length] ?? WHITE;
}

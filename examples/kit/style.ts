import { DANGER, FONT, NIGHT, OWN_COLOUR, WHITE } from "./theme.ts";

/** The look of the stage and the HUD. The bottom right corner stays free for the overlay of `sametick dev`. */
export const STYLE = `
html, body { margin: 0; height: 100%; overflow: hidden; background: ${NIGHT}; }
.stage { position: fixed; inset: 0; width: 100%; height: 100%; cursor: crosshair; }
.hud { position: fixed; inset: 0; pointer-events: none; user-select: none; color: ${WHITE}; font: 13px/1.5 ${FONT}; }
.hud > * { position: absolute; }
.hud :is(a, button) { pointer-events: auto; }
.panel { padding: 8px 12px; border: 1px solid #ffffff1c; border-radius: 8px; background: #0a0f1ee0; }
.name { display: block; max-width: 130px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-weight: 600; }

.title { top: 12px; left: 12px; color: #93a0c0; }
.title h1 { margin: 0; color: ${WHITE}; font-size: 17px; letter-spacing: 0.24em; text-transform: uppercase; }
.title a { color: ${OWN_COLOUR}; font-weight: 700; letter-spacing: 0.08em; text-decoration: none; }

.side { top: 12px; right: 12px; display: grid; justify-items: end; gap: 8px; }
.scores table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.scores th { color: #93a0c0; font-size: 10px; letter-spacing: 0.08em; text-transform: uppercase; }
.scores :is(th, td) { padding: 0 5px; text-align: right; }
.scores :is(th, td):first-child { min-width: 90px; text-align: left; }
.scores .own { background: ${OWN_COLOUR}22; }
.scores .away { opacity: 0.5; }
.scores .away td:first-child { display: flex; gap: 6px; }
.scores .away td:first-child::after { content: "away"; font-style: italic; }
.feed { display: grid; justify-items: end; gap: 3px; }
.feed > * { display: flex; gap: 6px; padding: 1px 9px; color: #93a0c0; animation: linger 6s forwards; }

.help { bottom: 12px; left: 12px; display: grid; grid-template-columns: auto auto; gap: 3px 10px; color: #b8c2dc; }
.help kbd { justify-self: end; padding: 0 6px; border-radius: 4px; background: #ffffff1c; color: ${WHITE}; font: 600 11px/20px ${FONT}; }
.gauges { bottom: 12px; left: 50%; translate: -50%; display: flex; flex-wrap: wrap; gap: 6px; width: 260px; padding: 8px; }
.gauge { position: relative; flex: 1; overflow: hidden; border-radius: 4px; background: #ffffff12; text-align: center; }
.gauge:first-child { flex-basis: 100%; }
.gauge i { position: absolute; inset: 0; border-bottom: 3px solid; background: color-mix(in srgb, currentcolor 30%, transparent); transform-origin: left; }
.gauge b { position: relative; font-size: 11px; line-height: 24px; letter-spacing: 0.1em; text-transform: uppercase; }

.toast { top: 20%; left: 50%; translate: -50%; }
.toast > * { display: flex; gap: 0.35em; font-size: 22px; font-weight: 600; white-space: nowrap; animation: linger 2s forwards; }
.toast .name { max-width: 40vw; }
.banner { top: 34%; left: 50%; translate: -50% -50%; max-width: 80vw; padding: 16px 28px; background: #0a0f1ef2; text-align: center; }
.banner h2 { margin: 0; font-size: 19px; }
.banner p { margin: 4px 0 0; color: #b8c2dc; overflow-wrap: anywhere; }
.banner p::first-letter { text-transform: uppercase; }
.banner.closed { border-color: ${DANGER}; }
.banner button { margin: 14px 4px 2px; padding: 8px 18px; border: 0; border-radius: 6px; background: ${OWN_COLOUR}; color: ${NIGHT}; font: 700 14px ${FONT}; cursor: pointer; }

@keyframes linger { 80% { opacity: 1; } to { opacity: 0; } }
@media (max-width: 780px) {
  .hud { font-size: 11px; }
  .help { bottom: 96px; }
  .gauges { left: 12px; translate: none; width: min(260px, 100vw - 270px); min-width: 110px; }
}
@media (max-width: 480px) {
  .name { max-width: 64px; }
  .help { grid-template-columns: auto; gap: 0; }
  .help kbd { justify-self: start; }
}
@media (max-height: 560px) { .feed { max-height: 24px; overflow: hidden; } }
`;

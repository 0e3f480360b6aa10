import { FONT, NIGHT, WHITE } from "../../kit/theme.ts";
import { GOLD } from "./looks.ts";

/** What the MOBA adds to the kit's look. */
export const STYLE = `
.gauges { width: 300px; }
.standing { top: 12px; left: 50%; translate: -50%; display: flex; align-items: center; gap: 14px; font-variant-numeric: tabular-nums; }
.standing > b { min-width: 1.2em; font-size: 24px; line-height: 1; text-align: center; }
.standing time { font-size: 16px; font-weight: 600; }
.standing .gauge { flex: none; width: 112px; }

.shop { bottom: 94px; left: 50%; translate: -50%; display: flex; align-items: center; gap: 6px; padding: 5px 8px; white-space: nowrap; }
.shop output { min-width: 62px; color: ${GOLD}; font-weight: 700; font-variant-numeric: tabular-nums; }
.shop button { padding: 2px 8px; border: 1px solid ${GOLD}; border-radius: 5px; background: ${GOLD}22; color: ${WHITE}; font: 600 11px/1.4 ${FONT}; cursor: pointer; }
.shop button:disabled { border-color: #ffffff1c; background: none; color: #93a0c0; cursor: default; }
.shop small { display: block; color: #93a0c0; font-size: 10px; font-weight: 400; }

.toast { top: 12%; }
.round { top: 28%; }
.round h2 { font-size: 34px; line-height: 1.2; }
.round button:disabled { background: #93a0c0; color: ${NIGHT}; cursor: default; }

@media (max-width: 980px) {
  .standing { gap: 8px; }
  .standing .gauge { width: 72px; }
}
@media (max-width: 840px) { .help { bottom: 150px; } }
@media (max-width: 780px) {
  .standing { top: 78px; left: 12px; translate: none; }
  .shop { left: 12px; translate: none; }
  .gauges { width: min(300px, 100vw - 270px); }
}
`;

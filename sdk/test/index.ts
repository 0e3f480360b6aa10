// `sametick/test`: checks for a game's own tests, under any test runner.

export { checkStep } from "./step.ts";

import { checkStep } from "sametick/test";
import { test } from "vitest";
import vectors from "../testdata/move.json";
import { move } from "./step.ts";

test("a hero moves in the page as on the server, to the bit", () => {
  checkStep(vectors, move);
});

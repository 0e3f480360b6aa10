package script_test

import (
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

func TestCtxMathFollowsEachRoundsScale(t *testing.T) {
	r := play(t, `setup: (options) => ({ config: { fixedScale: options.scale } }),
		step(ctx) {
			ctx.log(ctx.math.fixedScale, ctx.math.mul(3000, 500), ctx.math.atan2Signed(0, -1), ctx.math.vec2Normalize({ x: 3, y: -4 }));
			ctx.restart({ scale: 100 });
		}`)
	logs(t, r, &room.Frame{}, "1000 1500 -500 { x: 600, y: -800 }")
	logs(t, r, &room.Frame{}, "100 15000 -50 { x: 60, y: -80 }")
}

func TestABehaviourHasCtxMathAtTheScenesScale(t *testing.T) {
	r := stage(t, `config: { fixedScale: 360 }, `+solo(`init(ctx) { ctx.state.root = ctx.math.sqrt(4 * 360) },
		update(ctx) { log(ctx.state.root, ctx.math.atan2(1, 0), ctx.math.integerSqrt(99)) }`))
	logs(t, r, idle(), "720 90 9")
}

// On the server ctx.math is bound to Go, and in a browser it is createMath.
func TestCtxMathIsCreateMathToTheWord(t *testing.T) {
	source := `import { createMath } from "sametick/movers";` + module(`config: { fixedScale: 4096 },
		step(ctx) {
			const own = createMath(4096), most = Number.MAX_SAFE_INTEGER;
			const values = [0, -0, 7, -12345, 94906267, most, -most, most + 1, 0.5, 1e21, NaN, -Infinity, "1", undefined, null,
				{ x: 3, y: -4 }, { x: most, y: most }, { x: 1, y: 0.1 }, { x: 1 }];
			const outcome = (math, name, a, b) => {
				try { return JSON.stringify(math[name](a, b), (_, v) => Object.is(v, -0) ? "-0" : v); } catch (e) { return String(e); }
			};
			let calls = 0;
			for (const name of Object.keys(own).slice(1)) for (const a of values) for (const b of own[name].length > 1 ? values : [0]) {
				const got = outcome(ctx.math, name, a, b), want = outcome(own, name, a, b);
				if (calls++, got !== want) ctx.log(name, a, b, got, want);
			}
			ctx.log(calls, Object.keys(ctx.math).length === Object.keys(own).length, Object.isFrozen(ctx.math));
		}`)
	options := script.Options{Steps: 50_000_000, Watchdog: patient.Watchdog}
	logs(t, open(t, mustLoad(t, source, options)), &room.Frame{}, "5225 true true")
}

package script_test

import (
	"testing"

	"github.com/sametick/sametick/room"
)

// large has data that fits the top level's budget, and that a hook can walk only a few times.
const large = `const text = "a".repeat(4e5), twin = "a".repeat(4e5 - 1) + "b", dense = "a".repeat(1e5).split(""), typed = new Float64Array(1e5);
const bare = (members) => Object.assign(Object.create(null), members);`

// Most of these would take from seconds to years. With a watchdog of a minute, only the budget can stop one.
func TestABuiltInsWorkCountsAgainstTheBudget(t *testing.T) {
	for i, code := range []string{
		`new Array(2e8).indexOf(1)`,
		`new Array(4e9).includes(1)`,
		`new Array(4e9).join("")`,
		`new Array(4e9).forEach(() => {})`,
		`new Array(4e9).sort()`,
		`new Array(4e9).values().drop(3e9).next()`,
		`const a = []; a[4e9] = 1; a.shift()`,
		`const a = [1]; a.length = 4e9; a.reverse()`,
		`[].concat(new Array(4e9))`,
		`[1].flatMap(() => new Array(4e9))`,
		`let a = []; for (let i = 0; i < 50; i++) a = [a, a]; a.flat(Infinity)`,
		`let a = []; for (let i = 0; i < 50; i++) a = [a, a]; JSON.stringify(a)`,
		`JSON.stringify({}, new Array(4e9))`,
		`try { new Array(4e9).indexOf(1) } catch {}`,
		`[].lastIndexOf.call({ length: 9e15 }, 1)`,
		`[].copyWithin.call({ get length() { return 9e15 } }, 0, 1)`,
		`[].forEach.call(bare({ length: 9e15 }), () => {})`,
		`[].indexOf.call(bare({ length: "9e15" }), 1)`,
		`[].indexOf.call(Object.create(bare({ length: 9e15 })), 1)`,
		`[].indexOf.call({ __proto__: bare({}), length: 9e15 }, 1)`,
		`[].indexOf.call({ __proto__: typed, length: 9e15 }, 1)`,
		`[].indexOf.call(Object.defineProperty(new Uint8Array(1), "length", { value: 9e15 }), 1)`,
		`[].indexOf.call({ __proto__: ctx.entities.spawn({ id: "a" }), length: 9e15 }, 1)`,
		`[].indexOf.call(new Proxy(bare({ length: 9e15 }), {}), 1)`,
		`[].concat(bare({ length: 4e9, [Symbol.isConcatSpreadable]: true }))`,
		`[Object.setPrototypeOf(new Array(4e9), null)].flat()`,
		`JSON.stringify({}, Object.setPrototypeOf(new Array(4e9), bare({})))`,
		`new Proxy(new Array(4e9), {}).indexOf(1)`,
		`new Uint8Array({ length: 3e7 })`,
		`text.indexOf(twin.slice(2e5))`,
		`text.split(twin.slice(2e5))`,
		`text.replaceAll(twin.slice(2e5), "")`,
		`dense.fill(text).includes(twin)`,
		`dense.fill(text, 0, 5e4).fill(twin, 5e4).slice(49500, 50500).sort()`,
		`for (let i = 0; i < 9999; i++) text.indexOf("b")`,
		`for (let i = 0; i < 9999; i++) text.toUpperCase()`,
		`for (let i = 0; i < 9999; i++) text.slice(1)`,
		`for (let i = 0; i < 9999; i++) "ab".repeat(1e6)`,
		`for (let i = 0; i < 9999; i++) "".padStart(1e6, "ab")`,
		`for (let i = 0; i < 9999; i++) dense.join()`,
		`for (let i = 0; i < 9999; i++) dense.unshift(dense.shift())`,
		`for (let i = 0; i < 9999; i++) typed.sort()`,
		`for (let i = 0; i < 9999; i++) typed.set(dense)`,
		`for (let i = 0; i < 9999; i++) new ArrayBuffer(1e7)`,
		`for (let i = 0, seen = new Set(); i < 9999; i++) seen.has(text)`,
		`(1n << 1000000n).toString()`,
		`BigInt("9".repeat(3e5))`,
		`"\u0301\u0316".repeat(1e5).normalize()`,
		`/a*b/.test(text)`,
		`/(a*)\1b/.test(text)`,
		`text.slice(2e5).replace(/a{1,99}b|a/g, "")`,
	} {
		if i%thinning != 0 {
			continue
		}
		t.Run(code, func(t *testing.T) {
			r := open(t, mustLoad(t, module("step(ctx) { if (ctx.tick === 1) {\n"+code+"\n} }")+large, patient))
			out := r.Step(&room.Frame{})
			if says(t, out.Faults, "room.ts:3", "budget of 50000 steps"); out.Closed {
				t.Error("the room closed")
			}
			logs(t, r, &room.Frame{})
		})
	}
}

func TestAQuickCallOnLargeDataIsNotChargedForItsLength(t *testing.T) {
	logs(t, open(t, mustLoad(t, module(`step(ctx) {
		const byName = new Map([["dense", dense]]), view = new DataView(typed.buffer), small = new Uint8Array(2);
		let sum = 0;
		for (let i = 0; i < 500; i++) {
			dense.push(dense.pop());
			sum += text.charCodeAt(i) + text.slice(i, i + 2).length + text.indexOf("a", 3e5) + Number(text.startsWith("aa"));
			sum += dense.indexOf("a") + dense.findIndex((item) => item) + dense.slice(-2).length + byName.set("dense", dense).get("dense").at(-1).length;
			sum += typed.subarray(i, i + 2).length + typed.length + view.getUint8(i) + Number(/^a/.test(text)) + Number(Array.isArray(dense));
			for (const item of dense) break;
			Object.keys(bare({ length: "long" })), small.fill(i);
		}
		ctx.log(sum / 500, [1, , [2, [3]]].flat(), "a-b".replace(/-/g, "+"), [].join.call({ length: 2, 1: "x" }));
	}`)+large, patient)), &room.Frame{}, `400107 [1, 2, [3]] a+b ,x`)
}

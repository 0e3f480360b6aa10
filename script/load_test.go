package script_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

func TestWhatCannotRunIsRefusedAtLoadWithItsLine(t *testing.T) {
	for members, want := range thinned(map[string]string{
		`async step() {}`:                                   "script-async async and await are refused",
		`step() { const f = async () => 1; f() }`:           "script-async ctx.state",
		`step() { async function* f() {}; f() }`:            "script-async ctx.state",
		`step() { Promise.resolve() }`:                      "script-async Promise is refused",
		`step() { setTimeout(() => 1) }`:                    "script-async setTimeout is refused",
		`step() { import("./room.ts") }`:                    "script-import write an import statement",
		`step(ctx) { ctx.log(ctx.tick ** 2) }`:              "script-nondeterministic Math.pow",
		`step(ctx) { ctx.state.n **= 2 }`:                   "script-nondeterministic Math.pow",
		`step() { eval("1") }`:                              "script-nondeterministic eval is refused",
		`step() { new Function("") }`:                       "script-nondeterministic Function is refused",
		`step() { globalThis.n = 1 }`:                       "script-nondeterministic globalThis is refused",
		`step() { new Intl.Collator() }`:                    "script-nondeterministic Intl is refused",
		`step(ctx) { ctx.room.id.localeCompare("") }`:       "script-nondeterministic localeCompare is refused",
		`step(ctx) { new WeakRef(ctx) }`:                    "script-nondeterministic WeakRef is refused",
		`step(ctx) { ctx.log(new Date()) }`:                 "script-nondeterministic Date.now()",
		`step() { fetch("/") }`:                             "script-io no I/O",
		`step() { let = ; }`:                                "script-syntax Unexpected",
		`onJion() {}`:                                       `script-module did you mean "onJoin"`,
		`step: 5`:                                           "script-module step is a number",
		`config: { tickRate: 30 }`:                          `script-config config.tickRate is unknown; did you mean "tickHz"`,
		`config: { lagComp: { button: 1 } }`:                `script-config did you mean "buttons"`,
		`config: { tickHz: 500 }`:                           "script-config config.tickHz is 500; it must be from 10 to 128",
		`config: { maxPlayers: 0 }`:                         "script-config config.maxPlayers is 0",
		`config: { preset: { name: "topdwn" } }`:            `script-config did you mean "topdown"`,
		`world: { boxes: [[0, 0, 0, 1, 1, 0.1]] }`:          "script-world 0.1",
		`config: (() => { for (;;) {} })()`:                 "script-load budget",
		`config: (() => { throw new Error("no map") })()`:   "script-load no map",
		`config: { tickHz: Math.random() < 0.5 ? 30 : 60 }`: "script-load Math.random needs a room",
	}) {
		_, err := load(module(members), patient)
		failed, ok := errors.AsType[*script.LoadError](err)
		if !ok {
			t.Errorf("%s gave %v", members, err)
			continue
		}
		code, message, _ := strings.Cut(want, " ")
		says(t, members+" "+failed.Problems[0].Code+" "+err.Error(), code+" room.ts:2: ", message)
	}
	for source, want := range map[string]string{
		``:                                      "no default export",
		`const room = { contract: 1 } // to do`: "no default export",
		"export default {\n  contract: 1,":      "room.ts:2: Expected identifier but found end of file",
		"#!/usr/bin/env node\nexport default { step: 5 }":                      "room.ts:2: ",
		`import { defineRoom } from "sametick"; export default defineRoom({})`: `defineRoom from "sametick/module"`,
		`export const n = 1`:                          "no default export",
		`for (;;) {} export default {}`:               "room.ts:1: the script used up its budget",
		`export default 5`:                            "the default export is a number",
		`import fs from "node:fs"; export default fs`: `cannot import "node:fs"`,
		`import a from "./gone"; export default a`:    "there is no file gone",
		`export default { contract: 2 }`:              "contract must be 1",
	} {
		_, err := load(source, patient)
		says(t, err, want)
	}
}

func TestAnAuthorsOwnNamesAreNotRefused(t *testing.T) {
	logs(t, play(t, `step(ctx) { const self = { Date: 1, eval: 2 }, process = "a ** b async"; ctx.log(self.Date + self.eval, process) }`), &room.Frame{}, "3 a ** b async")
}

func TestMessyFilesGiveTheSameProgramAndLines(t *testing.T) {
	files := map[string]string{
		"server/room.ts":   "import { hit } from '../règles du jeu.js';\nimport map from './map.json';\n\nexport default { contract: 1, step() { hit(map.n) } };\n",
		"server/map.json":  "{\"n\": 3}\n",
		"règles du jeu.ts": "interface Unused {\n  n: number\n}\nexport function hit(n: number) {\n  if (n === -0) return;\n  throw new Error(`été\n${n}`);\n}\n",
	}
	var hashes []string
	for folder, spoil := range map[string]func(string) string{
		"clean":       func(text string) string { return text },
		"mon jeu été": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		root := filepath.Join(t.TempDir(), folder)
		for name, text := range files {
			if err := errors.Join(os.MkdirAll(filepath.Join(root, "server"), 0o700), os.WriteFile(filepath.Join(root, name), []byte(spoil(text)), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		program, err := script.LoadFile(filepath.Join(root, "server", "room.ts"), patient)
		if err != nil {
			t.Fatal(err)
		}
		rules := filepath.Join(root, "règles du jeu.ts")
		says(t, open(t, program).Step(&room.Frame{}).Faults, rules+":6: ", "été\n3")
		says(t, program.Warnings(), rules+":5: ", "-0")
		if len(program.Files()) != len(files) {
			t.Errorf("it read %q", program.Files())
		}
		hashes = append(hashes, program.Hash())
	}
	if hashes[0] != hashes[1] || hashes[0] == mustLoad(t, module(""), patient).Hash() {
		t.Errorf("the hashes are %v", hashes)
	}
}

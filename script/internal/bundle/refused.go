package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/script/check"
)

const (
	codeAsync            = "script-async"
	codeNondeterministic = "script-nondeterministic"
	codeIO               = "script-io"

	noWaiting = "a tick cannot wait. Keep what is pending in ctx.state, and act on it in step when ctx.tick comes; a behaviour has ctx.time.after"
	noAsync   = "async and await are refused: " + noWaiting
	noPower   = "** is refused: engines round it differently. Write Math.pow(a, b), or a * a"

	// marker starts what esbuild writes for a refused global. It knows the scopes,
	// so a variable of the author's with the same name is left alone.
	marker = prefix + "refused_"
)

// ban is names that a module may not use, why, and what to write.
type ban struct {
	names        []string
	code, advice string
}

var bannedGlobals = []ban{
	{[]string{"Promise", "queueMicrotask", "setTimeout", "setInterval", "setImmediate", "requestAnimationFrame"}, codeAsync, noWaiting},
	{[]string{"eval", "Function"}, codeNondeterministic, "code made from text cannot be checked. Write it as a function"},
	{[]string{"globalThis", "window", "self", "global"}, codeNondeterministic, "each engine has other globals. Keep data in ctx.state, and share code by import"},
	{[]string{"Intl"}, codeNondeterministic, "it depends on the machine's locale. Send the number, and format it in the page"},
	{[]string{"WeakRef", "FinalizationRegistry"}, codeNondeterministic, "it shows when memory is collected. Keep an id, or the object itself"},
	{[]string{"Date", "Temporal"}, codeNondeterministic, "a room has no calendar. Write Date.now() for the room's time in milliseconds, or count in ctx.tick"},
	{[]string{"crypto"}, codeNondeterministic, "a replay must draw the same numbers. Write ctx.random()"},
	{[]string{"SharedArrayBuffer", "Atomics", "WebAssembly", "Worker"}, codeNondeterministic, "a module is plain JavaScript on one thread. Use typed arrays"},
	{[]string{"require"}, "script-import", "a module is an ES module. Write an import statement"},
	{
		[]string{"fetch", "XMLHttpRequest", "WebSocket", "process", "document", "navigator", "localStorage", "sessionStorage", "Deno", "Bun"}, codeIO,
		"a module has no I/O. Take data from ctx.options, player.data or onMessage, and send it with ctx.emit or ctx.report",
	},
}

var bannedMethods = []ban{
	{[]string{"localeCompare"}, codeNondeterministic, "it depends on the machine's locale. Write a < b ? -1 : a > b ? 1 : 0"},
	{[]string{"toLocaleLowerCase", "toLocaleUpperCase"}, codeNondeterministic, "it depends on the machine's locale. Write toLowerCase() or toUpperCase()"},
	{[]string{"toLocaleString", "toLocaleDateString", "toLocaleTimeString"}, codeNondeterministic, "it depends on the machine's locale. Write toFixed() or String(), or format it in the page"},
}

// markers is what esbuild replaces globals with.
func markers() map[string]string {
	defined := map[string]string{"Date.now": named("@date.now")}
	for _, b := range bannedGlobals {
		for _, name := range b.names {
			defined[name] = marker + name
		}
	}
	return defined
}

// withUse starts the refusal of a promise or of ** with the module and the line, so that the message stands alone.
func withUse(p check.Problem) check.Problem {
	use, _, _ := strings.Cut(p.Message, " ")
	if p.Line > 0 && (p.Code == codeAsync || p.Message == noPower) {
		p.Message = fmt.Sprintf("module '%s' uses %s (line %d): %s", p.File, use, p.Line, p.Message)
	}
	return p
}

// refusal is a place in esbuild's output that a module may not have.
type refusal struct {
	offset        int
	code, message string
}

func (r *rewriter) checkGlobal(offset int, identifier string) {
	if name, marked := strings.CutPrefix(identifier, marker); marked {
		r.checkName(offset, name, bannedGlobals)
	}
}

func (r *rewriter) checkName(offset int, name string, bans []ban) {
	for _, b := range bans {
		if slices.Contains(b.names, name) {
			r.refuse(offset, b.code, name+" is refused: "+b.advice)
		}
	}
}

func (r *rewriter) refuse(offset int, code, message string) {
	r.refusals = append(r.refusals, refusal{offset, code, message})
}

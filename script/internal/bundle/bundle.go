// Package bundle turns a room module and its imports into one script that gives
// the same bits on every JavaScript engine. It refuses what it cannot make the
// same. It knows no engine, so a server and a browser can run the same bundle.
package bundle

import (
	"cmp"
	_ "embed" // for the support code
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sametick/sametick/script/check"
)

// maxDepth is how deep a module's calls may nest.
const maxDepth = 256

// prefix starts every name that the bundler adds.
const prefix = "__sametick_"

// Bundle is a module, ready to run.
type Bundle struct {
	// Code is one expression: a function of (Math, Date, performance, console, host).
	// Date and performance need only now, and sdk/sim/host.ts describes the host. Calling
	// it runs the module's top level, and returns:
	//
	//	room      the module's default export, or its bot
	//	unwind()  to call after a stop that ran no finally blocks
	//	thrown()  the mark of the last throw statement to run, for [Bundle.Thrown]
	Code string
	// Files are the author's that were read, in order of name.
	Files []string
	// Hash digests those files, and nothing of the bundler or the SDK.
	Hash string
	// Problems are errors and warnings. With an error among them, there is no Code.
	Problems []check.Problem

	origins *origins
	keys    map[string]int // offsets in esbuild's output
}

//go:embed support.ts
var supportSource string

// support is declarations alone, so it can follow the code that calls it.
var support = sync.OnceValue(func() string {
	return string(api.Transform(supportSource, api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022, MinifyWhitespace: true}).Code)
})

// Build bundles the module in a file.
func Build(source Source) *Bundle {
	b := &Bundle{}
	code, sourceMap := b.link(source)
	if b.Failed() {
		return b
	}
	var err error
	if b.origins, err = newOrigins(code, sourceMap, source); err != nil {
		b.Problems = append(b.Problems, errorAt(check.Position{File: source.Name(source.Entry)}, "script-syntax", "its source map cannot be read: "+err.Error()))
		return b
	}
	r := rewrite(code, b.origins.inPhysics)
	for _, refused := range r.refusals {
		at := cmp.Or(b.origins.ofLinked(refused.offset), check.Position{File: source.Name(source.Entry)})
		if p := withUse(errorAt(at, refused.code, refused.message)); !slices.Contains(b.Problems, p) {
			b.Problems = append(b.Problems, p)
		}
	}
	if b.Failed() {
		return b
	}
	if r.wrapper != nil && !source.Bot { // a bot is never restored
		b.Problems = append(b.Problems, b.origins.moduleState(r.wrapper)...)
	}
	head := insertion{0, named(`(function (Math, @date, performance, console, @host) { "use strict"; var @room, @depth = 0, @thrown = -1; `)}
	tail := insertion{len(code), support() + named("return { room: @room, unwind() { @depth = 0; }, thrown: () => @thrown };\n})")}
	b.Code, b.keys = b.origins.insert(slices.Concat([]insertion{head}, r.insertions, []insertion{tail})), r.keys
	return b
}

func errorAt(at check.Position, code, message string) check.Problem {
	return check.Problem{Severity: check.Error, Code: code, Message: message, Position: at}
}

// named spells out the bundler's own names, which start with @ here.
func named(code string) string { return strings.ReplaceAll(code, "@", prefix) }

// Failed says whether any problem is an error.
func (b *Bundle) Failed() bool {
	return slices.ContainsFunc(b.Problems, func(p check.Problem) bool { return p.Severity == check.Error })
}

// Locate maps a line and a column of Code, both from 1, to the author's source.
// It gives the zero Position for code that is not theirs.
func (b *Bundle) Locate(line, column int) check.Position { return b.origins.ofCode(line, column) }

// Thrown is where the throw statement with this mark is. It places a thrown value that has no stack.
func (b *Bundle) Thrown(mark int) check.Position { return b.origins.ofLinked(mark) }

// Key is where an object literal last spells a key: the best guess at where a
// member of the module or of its config is set.
func (b *Bundle) Key(name string) check.Position {
	if offset, ok := b.keys[name]; ok {
		return b.origins.ofLinked(offset)
	}
	return check.Position{}
}

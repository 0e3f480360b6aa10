// Package bundle turns a room module and its imports into one script that gives
// the same bits on every JavaScript engine. It refuses what it cannot make the
// same. It knows no engine, so a server and a browser can run the same bundle.
package bundle

import (
	"cmp"
	_ "embed" // for the support code
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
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
	Problems []Problem

	origins *origins
	keys    map[string]int // offsets in esbuild's output
}

// Position is a place in the author's source. Its line counts from 1, and is 0 if unknown.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Severity says whether a problem stops a module from loading.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is something wrong with a module.
type Problem struct {
	Severity Severity `json:"severity"`
	// Code names its kind, such as "script-async".
	Code    string `json:"code"`
	Message string `json:"message"`
	Position
}

func (p Problem) String() string { return p.Position.String() + ": " + p.Message }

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
		b.Problems = append(b.Problems, Problem{Error, "script-syntax", "its source map cannot be read: " + err.Error(), Position{File: source.Name(source.Entry)}})
		return b
	}
	r := rewrite(code, b.origins.inPhysics)
	for _, refused := range r.refusals {
		at := cmp.Or(b.origins.ofLinked(refused.offset), Position{File: source.Name(source.Entry)})
		if problem := (Problem{Error, refused.code, refused.message, at}).withUse(); !slices.Contains(b.Problems, problem) {
			b.Problems = append(b.Problems, problem)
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

// named spells out the bundler's own names, which start with @ here.
func named(code string) string { return strings.ReplaceAll(code, "@", prefix) }

// Failed says whether any problem is an error.
func (b *Bundle) Failed() bool {
	return slices.ContainsFunc(b.Problems, func(p Problem) bool { return p.Severity == Error })
}

// Locate maps a line and a column of Code, both from 1, to the author's source.
// It gives the zero Position for code that is not theirs.
func (b *Bundle) Locate(line, column int) Position { return b.origins.ofCode(line, column) }

// Thrown is where the throw statement with this mark is. It places a thrown value that has no stack.
func (b *Bundle) Thrown(mark int) Position { return b.origins.ofLinked(mark) }

// Key is where an object literal last spells a key: the best guess at where a
// member of the module or of its config is set.
func (b *Bundle) Key(name string) Position {
	if offset, ok := b.keys[name]; ok {
		return b.origins.ofLinked(offset)
	}
	return Position{}
}

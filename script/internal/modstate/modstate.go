// Package modstate finds what a module's hooks change outside ctx.state, which a
// restore would not put back.
//
// It runs the linked code in the abstract: the top level once, and then each hook.
// A value is the set of objects that it may be. Both sides of a branch are taken, a
// loop's body is taken once, and the author's functions are followed into. So a write
// is known by what it lands on, under whatever name. The SDK's code is not followed.
package modstate

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// maxCalls bounds the calls that are followed from one hook, which could otherwise double at each level.
const maxCalls = 5000

// Form is the way in which something is state.
type Form int

// The forms.
const (
	Assigned Form = iota // a variable is given another value
	Changed              // an object is changed in place
	Grown                // init or dispose writes it from its own old value
	Flag                 // it is filled on a miss, but only to note that this happened
	FromGame             // it is filled on a miss, but from what a hook was given
)

// Variable is a declaration, at an offset of the linked code.
type Variable struct {
	Name   string
	Offset int
}

// Finding is the first write to one piece of state.
type Finding struct {
	Form Form
	// Variable has no name if the state is a member of an object that no variable holds.
	Variable Variable
	// Member is the property that was written, if that is known.
	Member string
	// Keeper, if it has a name, holds the closure that Variable is in.
	Keeper Variable
	// Offset is that of the write.
	Offset int
	Hook   Hook
}

// Hook is a way into a module.
type Hook struct {
	Name string
	// Behavior is empty for a hook of the room's.
	Behavior string
	// Listener says that it is a function which the hook handed to the engine.
	Listener bool
}

// once says that a re-run does not, as a rule, run it again.
func (h Hook) once() bool {
	return !h.Listener && slices.Contains([]string{"setup", "init", "dispose", "onClose"}, h.Name)
}

// entry is a hook to run.
type entry struct {
	Hook
	function, this value
}

// machine runs one module.
type machine struct {
	isAuthors func(offset int) bool
	top       *scope

	// run numbers the top level, which is 0, and each run of a hook. What was made in another run outlives this one.
	run      int
	hook     Hook
	calls    int
	active   []*object // the functions that are being followed
	trail    []overwritten
	misses   []*miss
	renewed  map[*cell]bool // given a value in this run that owes nothing to its last
	handed   []entry
	findings []Finding
}

// Find takes the statements of the linked code, the name that they assign the module to,
// and a test of whether an offset is in the author's files.
func Find(statements []ast.Statement, hoisted []*ast.VariableDeclaration, export string, isAuthors func(offset int) bool) []Finding {
	m := &machine{isAuthors: isAuthors, top: newScope(nil)}
	m.top.frame = &frame{}
	module := &cell{}
	m.top.cells[export] = module
	m.hoist(m.top, hoisted)
	m.statements(m.top, statements)

	entries := m.hooksOf(module.value, "")
	for _, list := range m.member(module.value, "behaviors").objects {
		for _, name := range list.names() {
			entries = append(entries, m.hooksOf(m.member(list.value(), name), name)...)
		}
	}
	// The second round meets what the first has left in variables, as a later tick does.
	for range 2 {
		for _, e := range entries {
			m.enter(e)
			handed := m.handed
			for _, listener := range handed {
				m.enter(listener)
			}
			m.handed = nil
		}
	}
	return m.findings
}

func (m *machine) hooksOf(module value, behavior string) (entries []entry) {
	names := []string{"setup", "init", "onAdmit", "onJoin", "onLeave", "onInput", "onCommand", "onMessage", "step", "onClose"}
	if behavior != "" {
		names = []string{"init", "update", "updateAll", "onEvent", "dispose"}
	}
	for _, name := range names {
		entries = append(entries, entry{Hook{Name: name, Behavior: behavior}, m.member(module, name), module})
	}
	return entries
}

func (m *machine) enter(e entry) {
	m.run, m.hook, m.calls, m.renewed = m.run+1, e.Hook, 0, map[*cell]bool{}
	given := value{ofGame: true}
	m.branch(func() { m.call(e.function, e.this, []value{given, given, given, given}) })
}

func offsetOf(at file.Idx) int { return int(at) - 1 }

func (o *object) names() []string {
	return slices.Sorted(maps.Keys(o.members))
}

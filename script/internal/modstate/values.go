package modstate

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// maxObjects bounds a value. The items of one long list all lead to the same variable, so a few stand for the rest.
const maxObjects = 128

// value is all that an expression may be.
type value struct {
	objects []*object
	// ofGame says that it comes from a hook's arguments, the clock or the random stream.
	ofGame bool
	// computed says that it is more than a literal, or a name for one.
	computed bool
	// reads are the lasting variables that it was worked out from.
	reads []*cell
}

func union[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, item := range b {
		if len(a) < maxObjects && !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

func join(values ...value) (all value) {
	for _, v := range values {
		all = value{union(all.objects, v.objects), all.ofGame || v.ofGame, all.computed || v.computed, union(all.reads, v.reads)}
	}
	return all
}

// derived is a number or a text that is worked out from some values.
func derived(values ...value) value {
	v := join(values...)
	v.objects, v.computed = nil, true
	return v
}

type kind int

const (
	plain   kind = iota // an object literal, an instance or a function
	list                // an array, a set or a typed array
	mapping             // a Map
	unknown             // what a built-in made; it stands for its own parts too
)

// object is what one expression made, in one call.
type object struct {
	kind kind
	born int // run
	// holder is the first lasting variable that was seen to lead to it.
	holder    *cell
	members   map[string]value // getters and setters are under "get name" and "set name"
	items     value            // all that it holds under keys that are not known
	prototype []*object
	isState   bool // a hook made it, and gave it to ctx.state
	ofGame    bool // something of the game's was put in it

	function *function
}

// function is a closure or a class.
type function struct {
	parameters *ast.ParameterList // nil for a class with no constructor
	hoisted    []*ast.VariableDeclaration
	body       ast.Node
	scope      *scope
	arrow      bool
	bound      *value // its this, after bind

	fields []*ast.FieldDefinition
	parent value // the class that it, or its class, extends
}

func (o *object) value() value { return value{objects: []*object{o}, computed: true} }

func (m *machine) newObject(k kind, items value) *object {
	return &object{kind: k, born: m.run, members: map[string]value{}, items: items}
}

// holding is a new object of some items.
func (m *machine) holding(k kind, items value) value {
	return join(m.newObject(k, items).value(), derived(items))
}

// cell is a variable, in one call.
type cell struct {
	Variable
	born int // run
	// inModule says that it is at the top of a file, and named that the author wrote it.
	inModule, named bool
	value           value
}

// frame is one call.
type frame struct {
	this, parent, returned value
}

type scope struct {
	outer *scope
	cells map[string]*cell
	*frame
}

func newScope(outer *scope) *scope {
	s := &scope{outer: outer, cells: map[string]*cell{}}
	if outer != nil {
		s.frame = outer.frame
	}
	return s
}

func (s *scope) find(name string) *cell {
	for ; s != nil; s = s.outer {
		if c := s.cells[name]; c != nil {
			return c
		}
	}
	return nil
}

// overwritten is what a variable held before a branch set it.
type overwritten struct {
	cell *cell
	was  value
}

// branch runs code that may not run. After it, a variable may hold what it did before, too.
func (m *machine) branch(run func()) {
	mark := len(m.trail)
	run()
	for _, o := range m.trail[mark:] {
		o.cell.value = join(o.was, o.cell.value)
	}
	m.trail = m.trail[:mark]
}

func (m *machine) set(c *cell, v value) {
	m.trail = append(m.trail, overwritten{c, c.value})
	if c.value = v; c.inModule || c.born != m.run {
		c.value.ofGame, c.value.reads = false, nil // the write is judged here, and not again at each read
		c.claim(v)
	}
}

func (m *machine) get(c *cell) value {
	v := c.value
	if c.born != m.run {
		c.claim(v)
		v.reads, v.ofGame, v.computed = []*cell{c}, v.ofGame && !c.inModule, false
	}
	return v
}

// claim prefers a variable at the top of a file, which the author knows best.
func (c *cell) claim(v value) {
	for _, o := range v.objects {
		if c != nil && c.named && (o.holder == nil || !o.holder.inModule && c.inModule) {
			o.holder = c
		}
	}
}

// member reads a property. With no name it reads any.
func (m *machine) member(of value, name string) value {
	result := value{ofGame: of.ofGame, computed: of.computed, reads: of.reads}
	for _, o := range of.objects {
		found := o.lookUp(name, 0)
		if getter := o.lookUp("get "+name, 0); name != "" {
			found = join(found, m.call(getter, o.value(), nil))
		}
		if o.kind == unknown {
			found = join(found, o.value())
		} else if name == "" || o.kind == plain {
			found = join(found, o.items)
		}
		if o.born != m.run {
			found.ofGame, found.computed, found.reads = false, false, nil
		}
		o.holder.claim(found)
		result = join(result, found)
	}
	return result
}

func (o *object) lookUp(name string, depth int) (found value) {
	const maxAncestors = 16
	if name == "" {
		for _, each := range o.names() {
			found = join(found, o.members[each])
		}
		return found
	}
	found, has := o.members[name]
	for i := 0; !has && depth < maxAncestors && i < len(o.prototype); i++ {
		found = join(found, o.prototype[i].lookUp(name, depth+1))
	}
	return found
}

// iterate gives what a loop over a value does.
func (m *machine) iterate(over value) value {
	items := m.member(over, "")
	if slices.ContainsFunc(over.objects, func(o *object) bool { return o.kind == mapping }) {
		return m.holding(list, items)
	}
	return items
}

func (o *object) put(name string, v value) {
	if o.ofGame = o.ofGame || v.ofGame; name == "" {
		o.items = join(o.items, v)
	} else {
		o.members[name] = join(o.members[name], v)
	}
}

// copyInto is a spread, or Object.assign.
func (m *machine) copyInto(o *object, from value) {
	for _, source := range from.objects {
		for _, name := range source.names() {
			o.put(name, m.member(source.value(), name))
		}
		source.holder.claim(source.items)
		o.put("", source.items)
	}
}

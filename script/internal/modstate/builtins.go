package modstate

import (
	"slices"
	"strings"
)

// builtinCall is a call of what is not the author's: the language's, the engine's or the SDK's.
type builtinCall struct {
	name   string
	offset int
	this   value
	args   []value
}

func (c builtinCall) arg(i int) value {
	if i < len(c.args) {
		return c.args[i]
	}
	return value{}
}

// callBack runs the functions among the arguments on some items, and gives what the call may work out from all that.
func (m *machine) callBack(c builtinCall, items value) value {
	return derived(c.this, join(c.args...), m.results(c, items))
}

func (m *machine) results(c builtinCall, items value) (results value) {
	given := []value{items, derived(items)}
	switch c.name {
	case "reduce", "reduceRight":
		given = []value{c.arg(1), items}
	case "sort", "toSorted":
		given = []value{items, items}
	}
	m.branch(func() { results = m.call(join(c.args...), value{}, given) })
	return results
}

// static is a call of a global, or of one of its members.
func (m *machine) static(global string, c builtinCall) value {
	result, first := derived(c.args...), c.arg(0)
	switch name := global + "." + c.name; {
	case name == "Math.random" || c.name == "now":
		result.ofGame = true
	case name == "Object.assign":
		for _, source := range c.args[min(1, len(c.args)):] {
			m.change(first, write{offset: c.offset, with: derived(source)})
			for _, o := range first.objects {
				m.copyInto(o, source)
			}
		}
		return join(first, result)
	case name == "Object.defineProperty" || name == "Reflect.set" || name == "Reflect.deleteProperty":
		m.change(first, write{offset: c.offset, with: derived(c.arg(1), c.arg(2))})
	case name == "Object.freeze" || name == "Object.seal":
		return first
	case name == "Object.values":
		return m.holding(list, m.member(first, ""))
	case name == "Object.entries":
		return m.holding(list, m.holding(list, m.member(first, "")))
	case name == "Object.fromEntries":
		return m.holding(plain, m.member(m.iterate(first), ""))
	case c.name == "from" && c.arg(1).callable():
		return m.holding(list, join(m.results(c, m.iterate(first)), result))
	case global == "Map" || global == "WeakMap":
		return m.holding(mapping, m.member(m.iterate(first), ""))
	case strings.HasSuffix(global, "Set") || strings.HasSuffix(global, "Array"):
		return m.holding(list, join(m.iterate(first), result))
	case slices.Contains([]string{"Object", "JSON", "structuredClone", "ArrayBuffer", "DataView"}, global):
		return m.holding(unknown, result)
	}
	return result
}

// method is a call of a member that the author did not write.
func (m *machine) method(c builtinCall) value {
	if c.this.callable() && len(c.args) > 0 {
		return m.functionMethod(c)
	}
	if c.this.ofGame && len(c.this.objects) == 0 && slices.Contains([]string{"on", "once", "listen", "after"}, c.name) {
		m.handed = append(m.handed, entry{Hook: Hook{m.hook.Name, m.hook.Behavior, true}, function: join(c.args...)})
		return derived(c.this)
	}
	// On any other object, a name such as set or add is not the language's.
	collections := c.this
	collections.objects = slices.DeleteFunc(slices.Clone(c.this.objects), func(o *object) bool { return o.kind == plain })
	items := m.member(collections, "")
	results := m.results(c, items)
	result := derived(c.this, join(c.args...), results)
	w := write{offset: c.offset, with: join(c.args...)}
	switch c.name {
	case "push", "unshift":
		w.grows = true
		m.change(collections, w)
	case "set", "add", "fill":
		m.change(collections, w)
		return join(collections, result)
	case "sort", "reverse", "copyWithin":
		m.change(collections, write{offset: c.offset, grows: true})
		return join(collections, result)
	case "pop", "shift", "splice":
		w.grows, w.removes = true, true
		m.change(collections, w)
		return join(items, result)
	case "delete":
		m.change(collections, write{offset: c.offset, removes: true})
	case "clear":
		m.change(collections, write{offset: c.offset, removes: true, member: "length"})
	case "get", "at", "find", "findLast":
		return join(items, result)
	case "reduce", "reduceRight":
		return join(results, result)
	case "map", "flatMap":
		return m.holding(list, join(results, result))
	case "entries":
		return m.holding(list, m.holding(list, items))
	case "subarray":
		return collections
	case "filter", "slice", "concat", "values", "flat", "toSorted", "toReversed", "toSpliced", "with", "split":
		return m.holding(list, join(items, result))
	default:
		if strings.HasPrefix(c.name, "set") { // a DataView's
			m.change(collections, w)
		}
	}
	return result
}

func (m *machine) functionMethod(c builtinCall) (result value) {
	switch c.name {
	case "call":
		return m.call(c.this, c.args[0], c.args[1:])
	case "apply":
		item := m.iterate(c.arg(1))
		return m.call(c.this, c.args[0], []value{item, item, item, item})
	case "bind":
		for _, o := range c.this.objects {
			if isFunction(o) {
				bound := *o.function
				bound.bound = &c.args[0]
				result = join(result, m.closure(&bound).value())
			}
		}
	}
	return result
}

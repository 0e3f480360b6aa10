package modstate

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// write is one change to a variable or an object.
type write struct {
	offset int
	member string
	// with is the new value, and its key.
	with value
	// grows says that the result depends on what was there, and removes that it takes something away.
	grows, removes bool
}

// miss is code that runs only while some variables are empty, and so may be building a cache.
type miss struct {
	of     []*cell
	filled bool
	// excused are state after all, unless one of those variables is filled here.
	excused []Finding
}

func (m *machine) assign(c *cell, w write) {
	if c.born != m.run && c.named {
		found := Finding{Form: Assigned, Variable: c.Variable}
		for _, f := range m.active {
			if !c.inModule && f.holder != nil && f.function.scope != m.top && f.function.scope.find(c.Name) == c {
				found.Keeper = f.holder.Variable
			}
		}
		m.judge(c, found, w)
	}
	m.set(c, w.with)
}

func (m *machine) change(target value, w write) {
	if target.ofGame && w.member == "state" {
		for _, o := range w.with.objects {
			o.isState = o.born == m.run
		}
	}
	for _, o := range target.objects {
		if o.isState {
			continue
		}
		if setter := o.lookUp("set "+w.member, 0); len(setter.objects) > 0 {
			m.call(setter, o.value(), []value{w.with})
			continue
		}
		if o.born != m.run && o.holder != nil {
			m.judge(o.holder, Finding{Form: Changed, Variable: o.holder.Variable, Member: w.member}, w)
		} else if o.born != m.run && o.kind != unknown {
			m.judge(nil, Finding{Form: Changed, Member: w.member}, w)
		}
		o.put(w.member, w.with)
	}
}

// judge notes a write to something that outlives this run, unless it is of a form that is safe.
func (m *machine) judge(c *cell, found Finding, w write) {
	found.Offset, found.Hook = w.offset, m.hook
	ownValue := slices.Contains(w.with.reads, c)
	empties := w.member == "length" && !ownValue
	building := len(m.misses) > 0 && (!w.removes || m.renewed[c])
	switch {
	case m.hook.once() && (!w.grows && !ownValue || m.renewed[c]):
		m.renewed[c] = m.renewed[c] || found.Form == Assigned || empties || w.with.objects != nil && w.member != ""
		return
	case !building || found.Form == Assigned && (w.grows || ownValue) && !m.renewed[c]:
		if m.hook.once() {
			found.Form = Grown
		}
	case m.hook.once():
		m.excuse(c, found)
		return
	case m.isOfGame(w.with):
		found.Form = FromGame
	case !w.with.computed && !m.renewed[c] && (found.Form == Assigned || w.member != ""):
		found.Form = Flag
	default:
		m.renewed[c] = m.renewed[c] || found.Form == Assigned
		m.excuse(c, found)
		return
	}
	m.report(found)
}

func (m *machine) isOfGame(v value) bool {
	return v.ofGame || slices.ContainsFunc(v.objects, func(o *object) bool { return o.born == m.run && o.ofGame })
}

func (m *machine) excuse(c *cell, found Finding) {
	for _, open := range m.misses {
		open.filled = open.filled || slices.Contains(open.of, c)
	}
	if m.hook.once() {
		found.Form = Grown
	}
	last := m.misses[len(m.misses)-1]
	last.excused = append(last.excused, found)
}

func (m *machine) report(found Finding) {
	if !slices.ContainsFunc(m.findings, func(f Finding) bool {
		return f.Variable == found.Variable && (f.Variable.Name != "" || f.Member == found.Member && f.Hook.Behavior == found.Hook.Behavior)
	}) {
		m.findings = append(m.findings, found)
	}
}

// openMiss starts code that runs when a test has found something empty.
func (m *machine) openMiss(test value) {
	if len(test.reads) > 0 && !test.ofGame {
		m.misses = append(m.misses, &miss{of: test.reads})
	}
}

// closeMisses ends all but the first so many.
func (m *machine) closeMisses(keep int) {
	for len(m.misses) > keep {
		last := m.misses[len(m.misses)-1]
		m.misses = m.misses[:len(m.misses)-1]
		if last.filled {
			continue
		}
		for _, found := range last.excused {
			if len(m.misses) > 0 {
				outer := m.misses[len(m.misses)-1]
				outer.excused = append(outer.excused, found)
			} else {
				m.report(found)
			}
		}
	}
}

// side runs one side of a test.
func (m *machine) side(test value, isMiss bool, run func()) {
	open := len(m.misses)
	if isMiss {
		m.openMiss(test)
	}
	m.branch(run)
	m.closeMisses(open)
}

// missesOf says which outcomes of a test mean that what it looked at is empty.
func missesOf(test ast.Expression) (whenTrue, whenFalse bool) {
	switch n := test.(type) {
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			whenFalse, whenTrue = missesOf(n.Operand)
		}
		return whenTrue, whenFalse
	case *ast.BinaryExpression:
		empty := isEmpty(n.Left) || isEmpty(n.Right)
		switch n.Operator {
		case token.EQUAL, token.STRICT_EQUAL, token.LESS, token.LESS_OR_EQUAL:
			return empty, false
		case token.NOT_EQUAL, token.STRICT_NOT_EQUAL, token.GREATER, token.GREATER_OR_EQUAL:
			return false, empty
		case token.LOGICAL_AND, token.LOGICAL_OR:
			leftTrue, leftFalse := missesOf(n.Left)
			rightTrue, rightFalse := missesOf(n.Right)
			return leftTrue || rightTrue, leftFalse || rightFalse
		}
		return false, n.Operator == token.IN
	}
	return false, true
}

func isEmpty(e ast.Expression) bool {
	switch n := e.(type) {
	case *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return n.Operator == token.VOID || n.Operator == token.MINUS
	case *ast.NumberLiteral:
		return n.Literal == "0"
	case *ast.BooleanLiteral:
		return !n.Value
	case *ast.StringLiteral:
		return n.Value == "" || n.Value == "undefined"
	}
	return false
}

package modstate

import (
	"regexp"

	"github.com/dop251/goja/ast"
)

// madeUp matches the names that esbuild gives its temporaries, default exports and namespaces.
var madeUp = regexp.MustCompile(`^_[a-z]{1,2}$|_(default|exports)\d*$`)

func (m *machine) declare(s *scope, name *ast.Identifier) *cell {
	c := &cell{Variable: Variable{name.Name.String(), offsetOf(name.Idx)}, born: m.run, inModule: s == m.top}
	c.named = !madeUp.MatchString(c.Name) && m.isAuthors(c.Offset)
	s.cells[c.Name] = c
	return c
}

func (m *machine) hoist(s *scope, declarations []*ast.VariableDeclaration) {
	for _, declaration := range declarations {
		for _, binding := range declaration.List {
			m.bind(s, binding.Target, value{}, true)
		}
	}
}

// bind gives a value to a name, a property or a pattern of them.
func (m *machine) bind(s *scope, target ast.Expression, v value, declares bool) {
	switch n := target.(type) {
	case nil:
	case *ast.Identifier:
		if declares {
			m.set(m.declare(s, n), v)
		} else {
			m.store(s, n, write{with: v})
		}
	case *ast.AssignExpression: // a default
		m.bind(s, n.Left, join(v, m.evaluate(s, n.Right)), declares)
	case *ast.ArrayPattern:
		item := m.iterate(v)
		for _, element := range n.Elements {
			m.bind(s, element, item, declares)
		}
		m.bind(s, n.Rest, m.holding(list, item), declares)
	case *ast.ObjectPattern:
		for _, property := range n.Properties {
			switch p := property.(type) {
			case *ast.PropertyShort:
				m.bind(s, &p.Name, join(m.member(v, p.Name.Name.String()), m.evaluate(s, p.Initializer)), declares)
			case *ast.PropertyKeyed:
				m.bind(s, p.Value, m.member(v, m.key(s, p.Key, p.Computed)), declares)
			}
		}
		if n.Rest != nil {
			rest := m.newObject(plain, value{})
			m.copyInto(rest, v)
			m.bind(s, n.Rest, join(rest.value(), derived(v)), declares)
		}
	default:
		m.store(s, target, write{with: v})
	}
}

func (m *machine) bindAll(s *scope, bindings []*ast.Binding, declares bool) {
	for _, binding := range bindings {
		if declares || binding.Initializer != nil {
			m.bind(s, binding.Target, m.evaluate(s, binding.Initializer), declares)
		}
	}
}

func (m *machine) statements(s *scope, statements []ast.Statement) {
	for _, statement := range statements {
		if d, ok := statement.(*ast.FunctionDeclaration); ok {
			m.bind(s, d.Function.Name, m.evaluate(s, d.Function), true)
		}
	}
	open := len(m.misses)
	for _, statement := range statements {
		if s == m.top {
			m.calls = 0
		}
		m.statement(s, statement)
	}
	m.closeMisses(open)
}

func (m *machine) statement(s *scope, statement ast.Statement) {
	switch n := statement.(type) {
	case *ast.ExpressionStatement:
		m.evaluate(s, n.Expression)
	case *ast.VariableStatement:
		m.bindAll(s, n.List, false)
	case *ast.LexicalDeclaration:
		m.bindAll(s, n.List, true)
	case *ast.ClassDeclaration:
		m.bind(s, n.Class.Name, m.evaluate(s, n.Class), true)
	case *ast.ReturnStatement:
		result := m.evaluate(s, n.Argument)
		s.returned = join(s.returned, result)
	case *ast.ThrowStatement:
		m.evaluate(s, n.Argument)
	case *ast.BlockStatement:
		if n != nil {
			m.statements(newScope(s), n.List)
		}
	case *ast.LabelledStatement:
		m.statement(s, n.Statement)
	case *ast.IfStatement:
		m.choose(s, n)
	case *ast.SwitchStatement:
		m.evaluate(s, n.Discriminant)
		inner := newScope(s)
		for _, each := range n.Body {
			m.branch(func() {
				m.evaluate(inner, each.Test)
				m.statements(inner, each.Consequent)
			})
		}
	case *ast.TryStatement:
		if m.statement(s, n.Body); n.Catch != nil {
			inner := newScope(s)
			m.bind(inner, n.Catch.Parameter, value{}, true)
			m.branch(func() { m.statement(inner, n.Catch.Body) })
		}
		m.statement(s, n.Finally)
	case *ast.WhileStatement, *ast.DoWhileStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement:
		m.side(value{}, false, func() { m.loop(newScope(s), statement) })
	}
}

func (m *machine) choose(s *scope, n *ast.IfStatement) {
	test := m.evaluate(s, n.Test)
	whenTrue, whenFalse := missesOf(n.Test)
	m.side(test, whenTrue, func() { m.statement(s, n.Consequent) })
	m.side(test, whenFalse, func() { m.statement(s, n.Alternate) })
	if whenFalse && returns(n.Consequent) {
		m.openMiss(test) // for the rest of the block
	}
}

func returns(statement ast.Statement) bool {
	if block, ok := statement.(*ast.BlockStatement); ok && len(block.List) > 0 {
		statement = block.List[len(block.List)-1]
	}
	_, ok := statement.(*ast.ReturnStatement)
	return ok
}

func (m *machine) loop(s *scope, statement ast.Statement) {
	switch n := statement.(type) {
	case *ast.WhileStatement:
		m.evaluate(s, n.Test)
		m.statement(s, n.Body)
	case *ast.DoWhileStatement:
		m.statement(s, n.Body)
		m.evaluate(s, n.Test)
	case *ast.ForInStatement:
		m.bindLoop(s, n.Into, derived(m.evaluate(s, n.Source)))
		m.statement(s, n.Body)
	case *ast.ForOfStatement:
		m.bindLoop(s, n.Into, m.iterate(m.evaluate(s, n.Source)))
		m.statement(s, n.Body)
	case *ast.ForStatement:
		switch first := n.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			m.evaluate(s, first.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			m.bindAll(s, first.List, false)
		case *ast.ForLoopInitializerLexicalDecl:
			m.bindAll(s, first.LexicalDeclaration.List, true)
		}
		m.evaluate(s, n.Test)
		m.statement(s, n.Body)
		m.evaluate(s, n.Update)
	}
}

func (m *machine) bindLoop(s *scope, into ast.ForInto, item value) {
	switch n := into.(type) {
	case *ast.ForDeclaration:
		m.bind(s, n.Target, item, true)
	case *ast.ForIntoVar:
		m.bind(s, n.Binding.Target, item, false)
	case *ast.ForIntoExpression:
		m.bind(s, n.Expression, item, false)
	}
}

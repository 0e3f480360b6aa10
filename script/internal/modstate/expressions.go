package modstate

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

func (m *machine) evaluate(s *scope, e ast.Expression) value {
	switch n := e.(type) {
	case *ast.Identifier:
		if c := s.find(n.Name.String()); c != nil {
			return m.get(c)
		}
	case *ast.ThisExpression:
		return s.this
	case *ast.SuperExpression:
		return m.member(s.parent, "prototype")
	case *ast.DotExpression, *ast.PrivateDotExpression, *ast.BracketExpression:
		of, name, key := m.property(s, e)
		return join(m.member(of, name), key)
	case *ast.AssignExpression:
		return m.assignment(s, n)
	case *ast.UnaryExpression:
		return m.unary(s, n)
	case *ast.BinaryExpression:
		return m.binary(s, n)
	case *ast.ConditionalExpression:
		var yes, no value
		test := m.evaluate(s, n.Test)
		whenTrue, whenFalse := missesOf(n.Test)
		m.side(test, whenTrue, func() { yes = m.evaluate(s, n.Consequent) })
		m.side(test, whenFalse, func() { no = m.evaluate(s, n.Alternate) })
		return join(yes, no, derived(test))
	case *ast.SequenceExpression:
		return m.evaluateAll(s, n.Sequence)[len(n.Sequence)-1]
	case *ast.TemplateLiteral:
		return derived(m.evaluateAll(s, n.Expressions)...)
	case *ast.SpreadElement:
		return m.iterate(m.evaluate(s, n.Expression))
	case *ast.YieldExpression:
		yielded := m.holding(list, m.evaluate(s, n.Argument))
		s.returned = join(s.returned, yielded)
	case *ast.ArrayLiteral:
		return m.holding(list, join(m.evaluateAll(s, n.Value)...))
	case *ast.ObjectLiteral:
		return m.literal(s, n)
	case *ast.FunctionLiteral:
		return m.closure(&function{parameters: n.ParameterList, hoisted: n.DeclarationList, body: n.Body, scope: s}).value()
	case *ast.ArrowFunctionLiteral:
		return m.closure(&function{parameters: n.ParameterList, hoisted: n.DeclarationList, body: n.Body, scope: s, arrow: true}).value()
	case *ast.ClassLiteral:
		return m.class(s, n)
	case *ast.CallExpression:
		return m.callExpression(s, n)
	case *ast.NewExpression:
		return m.newExpression(s, n)
	case *ast.RegExpLiteral:
		return derived()
	}
	return value{}
}

func (m *machine) evaluateAll(s *scope, expressions []ast.Expression) []value {
	values := make([]value, len(expressions))
	for i, e := range expressions {
		values[i] = m.evaluate(s, e)
	}
	return values
}

// property takes a.b or a[b] apart. The name is empty if it is not known.
func (m *machine) property(s *scope, e ast.Expression) (of value, name string, key value) {
	switch n := e.(type) {
	case *ast.DotExpression:
		return m.evaluate(s, n.Left), n.Identifier.Name.String(), key
	case *ast.PrivateDotExpression:
		return m.evaluate(s, n.Left), keyOf(&n.Identifier, false), key
	case *ast.BracketExpression:
		of, key = m.evaluate(s, n.Left), m.evaluate(s, n.Member)
		return of, keyOf(n.Member, true), value{ofGame: key.ofGame}
	}
	return of, "", key
}

// key is keyOf, after running what a computed key does.
func (m *machine) key(s *scope, key ast.Expression, computed bool) string {
	if computed {
		m.evaluate(s, key)
	}
	return keyOf(key, computed)
}

func keyOf(key ast.Expression, computed bool) string {
	switch n := key.(type) {
	case *ast.StringLiteral:
		return n.Value.String()
	case *ast.PrivateIdentifier:
		return "#" + n.Name.String()
	case *ast.Identifier:
		if !computed {
			return n.Name.String()
		}
	}
	return ""
}

// store writes to a name or a property.
func (m *machine) store(s *scope, target ast.Expression, w write) {
	w.offset = offsetOf(target.Idx0())
	if name, ok := target.(*ast.Identifier); ok {
		if c := s.find(name.Name.String()); c != nil {
			m.assign(c, w)
		}
		return
	}
	of, name, key := m.property(s, target)
	w.member, w.with = name, join(w.with, key)
	m.change(of, w)
}

func (m *machine) assignment(s *scope, n *ast.AssignExpression) (v value) {
	if n.Operator != token.ASSIGN {
		v = derived(m.evaluate(s, n.Left), m.evaluate(s, n.Right))
		m.store(s, n.Left, write{with: v, grows: true})
		return v
	}
	// x = x ?? build() is x ??= build().
	if either, ok := n.Right.(*ast.BinaryExpression); ok && (either.Operator == token.COALESCE || either.Operator == token.LOGICAL_OR) && sameName(either.Left, n.Left) {
		return m.binary(s, &ast.BinaryExpression{Operator: either.Operator, Left: n.Left, Right: &ast.AssignExpression{Operator: token.ASSIGN, Left: n.Left, Right: either.Right}})
	}
	v = m.evaluate(s, n.Right)
	m.bind(s, n.Left, v, false)
	return v
}

func sameName(a, b ast.Expression) bool {
	if dotted, ok := a.(*ast.DotExpression); ok {
		other, ok := b.(*ast.DotExpression)
		return ok && dotted.Identifier.Name == other.Identifier.Name && sameName(dotted.Left, other.Left)
	}
	return nameOf(a) != "" && nameOf(a) == nameOf(b)
}

func nameOf(e ast.Expression) string {
	if name, ok := e.(*ast.Identifier); ok {
		return name.Name.String()
	}
	return ""
}

func (m *machine) unary(s *scope, n *ast.UnaryExpression) value {
	operand := m.evaluate(s, n.Operand)
	switch n.Operator {
	case token.INCREMENT, token.DECREMENT:
		m.store(s, n.Operand, write{with: derived(operand), grows: true})
	case token.DELETE:
		m.store(s, n.Operand, write{removes: true})
	}
	operand.objects = nil
	return operand
}

func (m *machine) binary(s *scope, n *ast.BinaryExpression) value {
	left := m.evaluate(s, n.Left)
	whenTrue, isMiss := missesOf(n.Left)
	switch n.Operator {
	case token.LOGICAL_AND:
		isMiss = whenTrue
	case token.LOGICAL_OR, token.COALESCE:
	default:
		return derived(left, m.evaluate(s, n.Right))
	}
	var right value
	m.side(left, isMiss, func() { right = m.evaluate(s, n.Right) })
	return join(left, right)
}

func (m *machine) literal(s *scope, n *ast.ObjectLiteral) value {
	o := m.newObject(plain, value{})
	result := o.value()
	for _, property := range n.Value {
		var v value
		switch p := property.(type) {
		case *ast.PropertyShort:
			v = m.evaluate(s, &p.Name)
			o.define(p.Name.Name.String(), ast.PropertyKindValue, v)
		case *ast.PropertyKeyed:
			v = m.evaluate(s, p.Value)
			o.define(m.key(s, p.Key, p.Computed), p.Kind, v)
		case *ast.SpreadElement:
			v = m.evaluate(s, p.Expression)
			m.copyInto(o, v)
		}
		result = join(result, derived(v))
	}
	return result
}

// define gives an object that is being made a member, in place of any that it has.
func (o *object) define(name string, how ast.PropertyKind, v value) {
	if name != "" && (how == ast.PropertyKindGet || how == ast.PropertyKindSet) {
		name = string(how) + " " + name
	}
	delete(o.members, name)
	o.put(name, v)
}

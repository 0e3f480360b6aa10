package modstate

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// maxNesting bounds calls within calls. A closure that makes a closure has no other end.
const maxNesting = 48

// closure makes a function. One of the SDK's is an object that cannot be followed.
func (m *machine) closure(f *function) *object {
	o := m.newObject(plain, value{})
	if m.isAuthors(offsetOf(f.body.Idx0())) {
		o.function = f
	}
	return o
}

func isFunction(o *object) bool { return o.function != nil }

func (v value) callable() bool { return slices.ContainsFunc(v.objects, isFunction) }

func (m *machine) call(callee, this value, args []value) (result value) {
	for _, o := range callee.objects {
		recurs := func(outer *object) bool { return outer == o }
		if !isFunction(o) || o.function.parameters == nil || m.calls >= maxCalls || len(m.active) >= maxNesting || slices.ContainsFunc(m.active, recurs) {
			continue
		}
		m.calls++
		m.active = append(m.active, o)
		result = join(result, m.follow(o.function, this, args))
		m.active = m.active[:len(m.active)-1]
	}
	return result
}

func (m *machine) follow(f *function, this value, args []value) value {
	s := newScope(f.scope)
	switch {
	case f.arrow:
		s.frame = &frame{this: f.scope.this, parent: f.scope.parent}
	case f.bound != nil:
		s.frame = &frame{this: *f.bound, parent: f.parent}
	default:
		s.frame = &frame{this: this, parent: f.parent}
	}
	m.hoist(s, f.hoisted)
	for i, parameter := range f.parameters.List {
		var given value
		if i < len(args) {
			given = args[i]
		} else {
			given = m.evaluate(s, parameter.Initializer)
		}
		m.bind(s, parameter.Target, given, true)
	}
	if f.parameters.Rest != nil {
		m.bind(s, f.parameters.Rest, m.holding(list, join(args[min(len(args), len(f.parameters.List)):]...)), true)
	}
	switch body := f.body.(type) {
	case *ast.BlockStatement:
		m.statements(s, body.List)
	case *ast.ExpressionBody:
		return m.evaluate(s, body.Expression)
	}
	return s.returned
}

func (m *machine) callExpression(s *scope, n *ast.CallExpression) value {
	var callee, this value
	name := nameOf(n.Callee)
	switch n.Callee.(type) {
	case *ast.SuperExpression:
		m.construct(s.parent, s.this, m.evaluateAll(s, n.ArgumentList))
		return s.this
	case *ast.DotExpression, *ast.PrivateDotExpression, *ast.BracketExpression:
		this, name, _ = m.property(s, n.Callee)
		callee = m.member(this, name)
	default:
		callee = m.evaluate(s, n.Callee)
	}
	c := builtinCall{name: name, offset: offsetOf(n.Idx0()), this: this, args: m.evaluateAll(s, n.ArgumentList)}
	owner := ownerOf(n.Callee)
	if _, ofSuper := owner.(*ast.SuperExpression); ofSuper {
		this = s.this
	}
	switch {
	case callee.callable():
		return join(m.call(callee, this, c.args), value{ofGame: derived(c.args...).ofGame, computed: true})
	case isGlobal(s, owner):
		return m.static(nameOf(owner), c)
	case owner != nil:
		return m.method(c)
	case isGlobal(s, n.Callee):
		return m.static(name, c)
	case strings.HasPrefix(name, "define"): // the SDK's defineRoom and defineScene
		return c.arg(0)
	case name == "__export": // esbuild's, for import * as
		for _, namespace := range c.arg(0).objects {
			for _, getters := range c.arg(1).objects {
				for _, export := range getters.names() {
					namespace.define(export, ast.PropertyKindGet, getters.members[export])
					namespace.define(export, ast.PropertyKindValue, value{})
				}
			}
		}
	}
	return join(derived(callee), m.callBack(c, value{}))
}

// ownerOf is the a of a.b or a["b"], and is otherwise nil.
func ownerOf(callee ast.Expression) ast.Expression {
	switch n := callee.(type) {
	case *ast.DotExpression:
		return n.Left
	case *ast.BracketExpression:
		if keyOf(n.Member, true) != "" {
			return n.Left
		}
	}
	return nil
}

func isGlobal(s *scope, e ast.Expression) bool { return nameOf(e) != "" && s.find(nameOf(e)) == nil }

func (m *machine) newExpression(s *scope, n *ast.NewExpression) value {
	class, args := m.evaluate(s, n.Callee), m.evaluateAll(s, n.ArgumentList)
	if isGlobal(s, n.Callee) {
		return m.static(nameOf(n.Callee), builtinCall{args: args})
	} else if !class.callable() {
		return derived(args...)
	}
	instance := m.newObject(plain, value{})
	instance.prototype = m.member(class, "prototype").objects
	m.construct(class, instance.value(), args)
	return join(instance.value(), derived(args...))
}

func (m *machine) construct(class, this value, args []value) {
	for _, o := range class.objects {
		if !isFunction(o) || m.calls >= maxCalls {
			continue
		}
		m.calls++
		if o.function.parameters == nil {
			m.construct(o.function.parent, this, args)
		}
		for _, field := range o.function.fields {
			m.defineField(o.function.scope, this, field)
		}
		m.call(o.value(), this, args)
	}
}

func (m *machine) defineField(outer *scope, this value, field *ast.FieldDefinition) {
	s := newScope(outer)
	s.frame = &frame{this: this}
	v := m.evaluate(s, field.Initializer)
	for _, o := range this.objects {
		o.put(keyOf(field.Key, field.Computed), v)
	}
}

func (m *machine) class(outer *scope, n *ast.ClassLiteral) value {
	s, parent := newScope(outer), m.evaluate(outer, n.SuperClass)
	class, prototype := m.closure(&function{body: n, scope: s, parent: parent}), m.newObject(plain, value{})
	if !isFunction(class) {
		return class.value()
	}
	class.prototype, prototype.prototype = parent.objects, m.member(parent, "prototype").objects
	if class.put("prototype", prototype.value()); n.Name != nil {
		m.bind(s, n.Name, class.value(), true)
	}
	for _, element := range n.Body {
		switch e := element.(type) {
		case *ast.FieldDefinition:
			if m.key(s, e.Key, e.Computed); e.Static {
				m.defineField(s, class.value(), e)
			} else {
				class.function.fields = append(class.function.fields, e)
			}
		case *ast.ClassStaticBlock:
			m.follow(&function{parameters: &ast.ParameterList{}, hoisted: e.DeclarationList, body: e.Block, scope: s, parent: parent}, class.value(), nil)
		case *ast.MethodDefinition:
			method := &function{parameters: e.Body.ParameterList, hoisted: e.Body.DeclarationList, body: e.Body.Body, scope: s, parent: parent}
			switch name := m.key(s, e.Key, e.Computed); {
			case e.Static:
				class.define(name, e.Kind, m.closure(method).value())
			case name == "constructor":
				method.fields = class.function.fields
				class.function = method
			default:
				prototype.define(name, e.Kind, m.closure(method).value())
			}
		}
	}
	return class.value()
}

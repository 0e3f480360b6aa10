package main

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
)

// speller words the exported Go names. It leaves out what a caller cannot depend on, such as a parameter's name.
type speller struct {
	*source
	found, leaks facts
	// aliases are the public names of internal types. They hold inside such a type, which cannot spell them itself.
	aliases map[*types.TypeName]string
	inAlias bool
	subject string
}

func (s *source) exported() (found facts, leaks []string) {
	sp := &speller{source: s, found: facts{}, leaks: facts{}, aliases: map[*types.TypeName]string{}}
	s.eachExported(func(name string, object types.Object) {
		if target := s.hiddenBehind(object); target != nil && sp.aliases[target] == "" {
			sp.aliases[target] = name
		}
	})
	s.eachExported(sp.declare)
	if hooks := s.lookup("room", "hooks"); hooks != nil { // no exported type lists them
		for hook := range hooks.Fields() {
			sp.add("room.Game's hook "+hook.Name(), "", hook.Type())
		}
	}
	return sp.found, sp.leaks.without(nil)
}

func (s *source) eachExported(visit func(name string, object types.Object)) {
	for _, p := range s.packages {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); !s.hidden(object) {
				visit(p.name+"."+name, object)
			}
		}
	}
}

func (s *source) hidden(object types.Object) bool {
	p := object.Pkg()
	return p != nil && (!object.Exported() || internal.MatchString(p.Path()) || s.byPath[p.Path()] != nil && apart.MatchString(s.within(p.Path())))
}

// hiddenBehind returns the hidden type that an alias stands for, or nil.
func (s *source) hiddenBehind(object types.Object) *types.TypeName {
	if alias, ok := object.(*types.TypeName); ok && alias.IsAlias() {
		if named, ok := types.Unalias(alias.Type()).(*types.Named); ok && s.hidden(named.Obj()) {
			return named.Obj()
		}
	}
	return nil
}

func (sp *speller) add(name, kind string, t types.Type) {
	sp.subject = name
	sp.found.add("%s: %s", name, strings.TrimSpace(kind+" "+sp.spell(t)))
}

func (sp *speller) declare(name string, object types.Object) {
	sp.subject, sp.inAlias = name, sp.hiddenBehind(object) != nil
	switch object := object.(type) {
	case *types.Const:
		sp.inAlias = true // its type is that of the constant which it repeats
		sp.found.add("%s: const %s = %s", name, sp.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		sp.add(name, "var", object.Type())
	case *types.Func:
		sp.add(name, "", object.Type())
	case *types.TypeName:
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && (!object.IsAlias() || sp.inAlias) {
			sp.declareType(name, named)
		} else {
			sp.add(name, "=", types.Unalias(object.Type()))
		}
	}
}

func (sp *speller) declareType(name string, t *types.Named) {
	kind := "type" + sp.typeParameters(t.TypeParams())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		sp.found.add("%s: %s struct", name, kind)
		sp.declareFields(name, t, under, map[*types.Struct]bool{})
		if types.Comparable(t) && !opaque(under) {
			sp.found.add("%s is comparable", name)
		}
	case *types.Interface:
		// Users may implement it, unless a method is unexported. So one more method is a break.
		var methods []string
		sealed := false
		for method := range under.Methods() {
			methods, sealed = append(methods, method.Name()), sealed || !method.Exported()
		}
		if !under.IsMethodSet() {
			sp.add(name, kind, under)
		} else if sealed {
			sp.found.add("%s: %s interface, sealed", name, kind)
		} else {
			sp.found.add("%s: %s interface of %s", name, kind, strings.Join(methods, ", "))
		}
	default:
		sp.add(name, kind, under)
	}
	byValue := types.NewMethodSet(t)
	for method := range byValue.Methods() {
		if method.Obj().Exported() {
			sp.add(name+"."+method.Obj().Name(), "method", method.Type())
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m := method.Obj(); m.Exported() && byValue.Lookup(nil, m.Name()) == nil {
			sp.add(name+"."+m.Name(), "pointer method", method.Type())
		}
	}
}

func opaque(s *types.Struct) bool {
	for field := range s.Fields() {
		if field.Exported() {
			return false
		}
	}
	return true
}

// declareFields lists promoted fields too, but for those of a type that has its own lines.
func (sp *speller) declareFields(name string, t types.Type, s *types.Struct, seen map[*types.Struct]bool) {
	seen[s] = true
	for i := range s.NumFields() {
		field, kind := s.Field(i), "field"
		if field.Embedded() {
			kind = "embedded"
		}
		if key, ok := reflect.StructTag(s.Tag(i)).Lookup("json"); ok {
			kind += fmt.Sprintf(" json %q", key)
		}
		if reached, _, _ := types.LookupFieldOrMethod(t, true, nil, field.Name()); field.Exported() && reached == field {
			sp.add(name+"."+field.Name(), kind, field.Type())
		}
		if inner := structOf(field.Type()); field.Embedded() && !field.Exported() && inner != nil && !seen[inner] {
			sp.declareFields(name, t, inner, seen)
		}
	}
}

// structOf returns the struct that a type is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}

func (sp *speller) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Alias:
		if target := sp.hiddenBehind(t.Obj()); target != nil && !sp.hidden(t.Obj()) {
			return sp.aliases[target]
		}
		return sp.spell(t.Rhs())
	case *types.Named:
		return sp.named(t)
	case *types.Pointer:
		return "*" + sp.spell(t.Elem())
	case *types.Slice:
		return "[]" + sp.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), sp.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", sp.spell(t.Key()), sp.spell(t.Elem()))
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + sp.spell(t.Elem())
	case *types.Signature:
		return sp.signature(t)
	case *types.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name()+" "+sp.spell(field.Type()))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Interface:
		var parts []string
		for embedded := range t.EmbeddedTypes() {
			parts = append(parts, sp.spell(embedded))
		}
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Name()+" "+sp.spell(method.Type()))
		}
		if len(parts) == 0 {
			return "any"
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	}
	return types.TypeString(t, func(p *types.Package) string { return sp.within(p.Path()) })
}

func (sp *speller) named(t *types.Named) string {
	object := t.Obj()
	name := object.Name()
	if object.Pkg() != nil {
		name = sp.within(object.Pkg().Path()) + "." + name
	}
	if alias := sp.aliases[object]; alias != "" && sp.inAlias {
		name = alias
	} else if sp.hidden(object) {
		sp.leaks.add("%s names %s", sp.subject, name)
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, sp.spell(argument))
	}
	return name + bracketed(arguments)
}

func (sp *speller) typeParameters(list *types.TypeParamList) string {
	var parts []string
	for p := range list.TypeParams() {
		parts = append(parts, p.Obj().Name()+" "+sp.spell(p.Constraint()))
	}
	return bracketed(parts)
}

func bracketed(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (sp *speller) signature(t *types.Signature) string {
	spellAll := func(tuple *types.Tuple) (parts []string) {
		for v := range tuple.Variables() {
			parts = append(parts, sp.spell(v.Type()))
		}
		return parts
	}
	parameters, results := spellAll(t.Params()), strings.Join(spellAll(t.Results()), ", ")
	if last := len(parameters) - 1; t.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	if t.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace(fmt.Sprintf("func%s(%s) %s", sp.typeParameters(t.TypeParams()), strings.Join(parameters, ", "), results))
}

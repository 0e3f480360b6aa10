package main

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"strings"
)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	// toldDefault finds a default that the code works out, and only the help states.
	toldDefault = regexp.MustCompile(`The default is (.*?)\.( |$)`)
)

// commands reads the command line from the tags of package cli's structs, as its parser does.
func (s *source) commands() facts {
	found := facts{}
	grammar(found, "sametick", s.lookup("cli", "commands"))
	grammar(found, "sametick new", s.lookup("cli", "newCommand")) // it is added at run time
	return found
}

func grammar(found facts, command string, s *types.Struct) {
	if s != nil {
		found.add("%s: requires [%s]", command, strings.Join(flags(found, command, s, new(0)), " "))
	}
}

// flags lists a command's flags and arguments, and returns those that must be given.
func flags(found facts, command string, s *types.Struct, arguments *int) (required []string) {
	for i := range s.NumFields() {
		field, tag := s.Field(i), reflect.StructTag(s.Tag(i))
		has := func(key string) bool { _, ok := tag.Lookup(key); return ok }
		name := cmp.Or(tag.Get("name"), strings.ToLower(wordStart.ReplaceAllString(field.Name(), "$1$3-$2$4")))
		switch {
		case !field.Exported() && !field.Embedded(), tag.Get("kong") == "-":
			continue
		case has("cmd"):
			grammar(found, command+" "+name, structOf(field.Type()))
			continue
		case has("embed") || field.Embedded():
			required = append(required, flags(found, command, structOf(field.Type()), arguments)...)
			continue
		case has("arg"):
			*arguments++
			name = fmt.Sprintf("<%d>", *arguments)
		default:
			name = "--" + name
		}
		if has("required") || has("arg") && !has("optional") {
			required = append(required, name)
		}
		name = command + " " + name
		found.add("%s: %s", name, valueKind(field.Type()))
		for _, key := range []string{"default", "env", "short", "sep"} {
			if has(key) {
				found.add("%s %s: %s", name, key, tag.Get(key))
			}
		}
		if told := toldDefault.FindStringSubmatch(tag.Get("help")); told != nil && !has("default") {
			found.add("%s default: %s", name, told[1])
		}
		for choice := range strings.FieldsFuncSeq(tag.Get("enum"), func(r rune) bool { return r == ',' }) {
			found.add("%s takes %s", name, choice)
		}
	}
	return required
}

// valueKind is what a flag takes or a JSON key holds, in words that outlive a Go type's name.
func valueKind(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if name := named.String(); strings.HasPrefix(name, "time.") {
			return strings.ToLower(named.Obj().Name())
		}
		if method, _, _ := types.LookupFieldOrMethod(t, true, nil, "MarshalJSON"); method != nil {
			return "any"
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Info()&types.IsInteger != 0 {
			return "integer"
		} else if t.Info()&types.IsFloat != 0 {
			return "number"
		}
		return t.Name()
	case *types.Pointer:
		return valueKind(t.Elem())
	case *types.Map:
		return "map of " + valueKind(t.Elem())
	case interface{ Elem() types.Type }:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return "bytes"
		}
		return "list of " + valueKind(t.Elem())
	case *types.Struct:
		return "object"
	}
	return "any"
}

package value

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// member is a struct field that is part of the data.
type member struct {
	name     string
	index    []int
	exported bool
	optional bool // tagged omitzero, so a message leaves its zero out
}

// shapes remembers the members of each struct type met so far.
type shapes map[reflect.Type][]member

func (s shapes) members(t reflect.Type) ([]member, *pathError) {
	if known, ok := s[t]; ok {
		return known, nil
	}
	if hasCodec(t) {
		s[t] = []member{{}}
		return s[t], nil
	}
	list, err := collect(t, nil, nil)
	if err == nil {
		s[t] = list
	}
	return list, err
}

// collect lists a struct's fields, unexported ones too, with those of embedded
// structs in their place.
func collect(t reflect.Type, prefix []int, list []member) ([]member, *pathError) {
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Type == reflect.TypeFor[Handle]() {
			return nil, livef("is a %s, a handle that lasts one hook; keep its id instead", t)
		}
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		index := append(slices.Clone(prefix), i)
		if name == "-" || f.Name == "_" {
			continue
		}
		if name == "" && f.Anonymous && f.Type.Kind() == reflect.Struct && !hasCodec(f.Type) {
			var err *pathError
			if list, err = collect(f.Type, index, list); err != nil {
				return nil, err
			}
			continue
		}
		if name == "" {
			name = lowerFirstWord(f.Name)
		}
		if slices.ContainsFunc(list, func(m member) bool { return m.name == name }) {
			return nil, problemf("has two fields called %q; rename one, or give it a json tag", name)
		}
		list = append(list, member{name, index, f.IsExported(), slices.Contains(strings.Split(options, ","), "omitzero")})
	}
	return list, nil
}

// lowerFirstWord spells a Go name as JavaScript would: HP is hp, DirX is dirX,
// and URLPath is urlPath.
func lowerFirstWord(name string) string {
	letters := []rune(name)
	for i, r := range letters {
		startsNextWord := i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if !unicode.IsUpper(r) || startsNextWord {
			break
		}
		letters[i] = unicode.ToLower(r)
	}
	return string(letters)
}

// Check says which part of a type could never be plain data, if any.
func Check(t reflect.Type) error {
	return checker{shapes{}, map[reflect.Type]bool{}, false}.check(t).err()
}

// CheckPublic is Check for an [Encoder] with Public set.
func CheckPublic(t reflect.Type) error {
	return checker{shapes{}, map[reflect.Type]bool{}, true}.check(t).err()
}

type checker struct {
	known  shapes
	seen   map[reflect.Type]bool
	public bool
}

func (c checker) check(t reflect.Type) *pathError {
	if c.seen[t] {
		return nil
	}
	c.seen[t] = true
	switch kind := t.Kind(); {
	case isScalar(kind), hasCodec(t), kind == reflect.Interface && t.NumMethod() == 0:
		return nil
	case kind == reflect.Map && !isScalar(t.Key().Kind()) && !isCompositeKey(t.Key().Kind()):
		return problemf("is a map keyed by %s; key it by strings, numbers or structs of them", t.Key())
	case kind == reflect.Map:
		if err := c.check(t.Key()); err != nil {
			return err
		}
		return c.check(t.Elem())
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array:
		return c.check(t.Elem())
	case kind == reflect.Struct:
		members, err := c.known.members(t)
		for _, m := range members {
			if c.public && !m.exported {
				return notPublic(m)
			}
			if err := c.check(t.FieldByIndex(m.index).Type); err != nil {
				return err.inField(m.name)
			}
		}
		return err
	}
	return notPlain(t)
}

func notPlain(t reflect.Type) *pathError {
	return problemf("is a %s, which is not plain data; use numbers, strings, booleans, and structs, slices and maps of them", t)
}

func notPublic(m member) *pathError {
	return problemf("is unexported, and yet would be sent; export it, or keep it outside this data").inField(m.name)
}

func isScalar(k reflect.Kind) bool {
	return k >= reflect.Bool && k <= reflect.Uint64 || k == reflect.Float32 || k == reflect.Float64 || k == reflect.String
}

func isCompositeKey(k reflect.Kind) bool { return k == reflect.Struct || k == reflect.Array }

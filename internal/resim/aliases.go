package resim

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

// Alias is one object that a state reaches by two paths. Its place is the second.
type Alias struct {
	Place
	Message string
}

// FindAlias returns the first, or nil. The state must have a snapshot, and so no cycle.
// It cannot look into a guest that has no method Alias, and then looked is false.
func FindAlias(game room.Game) (found *Alias, looked bool) {
	w := aliasWalk{seen: map[object]string{}}
	if _, guest := game.(backstage.Guest); !guest {
		w.walk(reflect.ValueOf(game), "state")
	} else if script, walks := game.(interface{ Alias() (first, second string) }); walks {
		w.first, w.second = script.Alias()
	} else {
		return nil, false
	}
	if w.second == "" {
		return nil, true
	}
	first, second := placeOf(game, w.first), placeOf(game, w.second)
	return &Alias{second, fmt.Sprintf(
		"%s and %s are one object, and would be two after a restore; keep it in one place, and an id or an index in the other", first, second)}, true
}

// placeOf names a path by behaviour and entity, if it leads into a script's scene.
func placeOf(game room.Game, path string) (place Place) {
	if script, ok := game.(backstage.Guest); ok {
		place = inInstance(script, "state."+path)
	}
	return cmp.Or(place, Place{Field: path})
}

// object has a type, since a struct and its first field share an address.
type object struct {
	address uintptr
	of      reflect.Type
}

type aliasWalk struct {
	seen          map[object]string
	first, second string
}

// visit returns false for an object that was met before.
func (w *aliasWalk) visit(at object, path string) bool {
	if first, met := w.seen[at]; met {
		w.first, w.second = first, path
		return false
	}
	w.seen[at] = path
	return true
}

func (w *aliasWalk) walk(v reflect.Value, path string) {
	// Values of no size may all have one address.
	if !v.IsValid() || w.second != "" || v.Type().Size() == 0 || v.CanAddr() && !w.visit(object{v.UnsafeAddr(), v.Type()}, path) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		w.walk(v.Elem(), path)
	case reflect.Struct:
		for f, member := range v.Fields() {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "-" {
				w.walk(member, path+"."+f.Name)
			}
		}
	case reflect.Slice, reflect.Array:
		w.items(v, path)
	case reflect.Map:
		w.entries(v, path)
	}
}

// items takes only the ends of a list of numbers, which may be a whole map's tiles.
// A slice that shares its start or its end with another is still found.
func (w *aliasWalk) items(v reflect.Value, path string) {
	stride := 1
	if v.Type().Elem().Kind() <= reflect.Complex128 {
		stride = max(1, v.Len()-1)
	}
	for i := 0; i < v.Len(); i += stride {
		w.walk(v.Index(i), fmt.Sprintf("%s[%d]", path, i))
	}
}

func (w *aliasWalk) entries(v reflect.Value, path string) {
	if v.IsNil() || !w.visit(object{address: v.Pointer()}, path) {
		return
	}
	type entry struct {
		path string
		item reflect.Value
	}
	var entries []entry
	for key, item := range v.Seq2() {
		entries = append(entries, entry{fmt.Sprintf("%s[%v]", path, key), item})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	for _, e := range entries {
		w.walk(e.item, e.path)
	}
}

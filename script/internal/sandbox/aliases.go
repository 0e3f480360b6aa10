package sandbox

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sametick/sametick/script/internal/quickjs"
)

// Alias returns two paths by which the state reaches one object, or none. It runs no script.
func (g *game) Alias() (first, second string) {
	if !g.usable() {
		return "", ""
	}
	w := aliasWalk{js: g.js, seen: map[quickjs.Value]string{}}
	w.walk(g.context.Peek(g.atoms.state), "state")
	w.walk(g.context.Peek(g.atoms.shared), "shared")
	for _, id := range slices.Sorted(maps.Keys(g.private)) {
		w.walk(g.private[id], "private["+id+"]")
	}
	return w.first, w.second
}

type aliasWalk struct {
	js            *quickjs.Runtime
	seen          map[quickjs.Value]string
	first, second string
}

func (w *aliasWalk) walk(v quickjs.Value, path string) {
	if !v.IsObject() || w.second != "" {
		return
	}
	if first, met := w.seen[v]; met {
		w.first, w.second = first, path
		return
	}
	w.seen[v] = path
	switch w.js.ClassOf(v) {
	case quickjs.Plain, quickjs.Bare:
		for _, m := range w.js.Members(nil, v) {
			w.walk(m.Value, path+"."+w.js.Spelling(m.Name))
		}
	case quickjs.Array:
		w.items(w.js.Items(v), 1, path)
	case quickjs.Set:
		w.items(w.js.Entries(nil, v), 1, path)
	case quickjs.Map:
		w.items(w.js.Entries(nil, v), 2, path)
	}
}

// items walks values of which so many make one entry.
func (w *aliasWalk) items(items []quickjs.Value, perEntry int, path string) {
	for i, item := range items {
		if item.IsObject() {
			w.walk(item, fmt.Sprintf("%s[%d]", path, i/perEntry))
		}
	}
}

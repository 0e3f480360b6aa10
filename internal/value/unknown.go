package value

import (
	"reflect"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
)

// Unknown names the first member of the value for which a type has no field.
func (n *Node) Unknown(t reflect.Type) error { return n.unknown(t, shapes{}).err() }

func (n *Node) unknown(t reflect.Type, known shapes) *pathError {
	switch t.Kind() {
	case reflect.Pointer:
		return n.unknown(t.Elem(), known)
	case reflect.Map:
		for i := range n.entries() {
			key, item := n.entry(i)
			if err := item.unknown(t.Elem(), known); err != nil {
				return err.inItem(key.brief())
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range n.items {
			if err := n.items[i].unknown(t.Elem(), known); err != nil {
				return err.inItem(i)
			}
		}
	case reflect.Struct:
		members, _ := known.members(t) // a type that has none is Assign's to refuse
		names := make([]string, len(members))
		for i, m := range members {
			names[i] = m.name
		}
		for i, key := range n.keys {
			at := slices.Index(names, key)
			if at < 0 {
				key = strings.ToValidUTF8(key[:min(len(key), maxBrief)], "")
				return problemf("is unknown; %s", suggest.Hint(key, names)).inField(key)
			}
			if err := n.items[i].unknown(t.FieldByIndex(members[at].index).Type, known); err != nil {
				return err.inField(key)
			}
		}
	}
	return nil
}

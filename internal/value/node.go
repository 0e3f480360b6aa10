package value

import (
	"math"
	"slices"
)

// Node is a parsed value.
type Node struct {
	tag   tag
	bits  uint64 // an integer tag's varint, or a float as a float64
	text  string // a string or bytes
	keys  []string
	items []Node // for a map, keys and values in turn
}

// Kind is what a Node holds.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	Text
	Bytes
	Array
	Object
	Map
)

// Kind says which of the node's other methods apply.
func (n *Node) Kind() Kind {
	return [...]Kind{
		tagNull: Null, tagFalse: Bool, tagTrue: Bool, tagUint: Number, tagNegInt: Number, tagFloat32: Number, tagFloat64: Number,
		tagString: Text, tagBytes: Bytes, tagArray: Array, tagObject: Object, tagMap: Map,
	}[n.tag]
}

// Bool is a boolean's value.
func (n *Node) Bool() bool { return n.tag == tagTrue }

// Number is a number's value.
func (n *Node) Number() float64 {
	f, _ := n.number()
	return f
}

// Text is a string, or bytes.
func (n *Node) Text() string { return n.text }

// Keys are an object's, in the order of its Items.
func (n *Node) Keys() []string { return n.keys }

// Items are an array's items, an object's members, or a map's keys and values in turn.
func (n *Node) Items() []Node { return n.items }

// Finite says whether the value holds no NaN and no infinity.
func (n *Node) Finite() bool {
	if f, ok := n.number(); ok {
		return f-f == 0
	}
	return !slices.ContainsFunc(n.items, func(item Node) bool { return !item.Finite() })
}

func (n *Node) number() (float64, bool) {
	switch n.tag {
	case tagUint:
		return float64(n.bits), true
	case tagNegInt:
		return -1 - float64(n.bits), true
	case tagFloat32, tagFloat64:
		return math.Float64frombits(n.bits), true
	default:
		return 0, false
	}
}

// Member returns an object's member, or nil.
func (n *Node) Member(key string) *Node {
	if i := slices.Index(n.keys, key); i >= 0 {
		return &n.items[i]
	}
	return nil
}

// entries counts the pairs of an object or a map.
func (n *Node) entries() int {
	if n.tag == tagMap {
		return len(n.items) / 2
	}
	return len(n.keys)
}

func (n *Node) entry(i int) (key, item *Node) {
	if n.tag == tagMap {
		return &n.items[2*i], &n.items[2*i+1]
	}
	return &Node{tag: tagString, text: n.keys[i]}, &n.items[i]
}

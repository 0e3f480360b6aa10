package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// maxBrief is how much of a value a message quotes, in bytes.
const maxBrief = 60

// AppendJSON writes the value as JSON. As in JavaScript, a number that is not
// finite becomes null. A map's keys become their own JSON, as text.
func (n *Node) AppendJSON(buf []byte) []byte {
	switch n.tag {
	case tagNull:
		return append(buf, "null"...)
	case tagFalse, tagTrue:
		return strconv.AppendBool(buf, n.tag == tagTrue)
	case tagUint:
		return strconv.AppendUint(buf, n.bits, 10)
	case tagNegInt:
		return strconv.AppendInt(buf, ^int64(n.bits), 10)
	case tagFloat32, tagFloat64:
		return appendScalar(buf, math.Float64frombits(n.bits))
	case tagString:
		return appendScalar(buf, n.text)
	case tagBytes:
		return appendScalar(buf, []byte(n.text))
	case tagArray:
		buf = append(buf, '[')
		for i := range n.items {
			buf = n.items[i].AppendJSON(comma(buf, i))
		}
		return append(buf, ']')
	default:
		buf = append(buf, '{')
		for i := range n.entries() {
			key, item := n.entry(i)
			buf = item.AppendJSON(append(appendScalar(comma(buf, i), key.label()), ':'))
		}
		return append(buf, '}')
	}
}

func comma(buf []byte, index int) []byte {
	if index == 0 {
		return buf
	}
	return append(buf, ',')
}

func appendScalar(buf []byte, v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		return append(buf, "null"...)
	}
	return append(buf, text...)
}

// label is a key as text. Nesting is not spelled out, since each level would
// double the escapes.
func (n *Node) label() string {
	switch n.tag {
	case tagString:
		return n.text
	case tagMap:
		return "map"
	}
	var parts []string
	for i := range n.items {
		parts = append(parts, n.items[i].label())
	}
	if parts != nil {
		return strings.Join(parts, ",")
	}
	return string(n.AppendJSON(nil))
}

// brief quotes the value in a message.
func (n *Node) brief() string {
	if f, ok := n.number(); ok && f-f != 0 {
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	text := string(n.AppendJSON(nil))
	if len(text) > maxBrief {
		return strings.ToValidUTF8(text[:maxBrief], "") + "…"
	}
	return text
}

// FromJSON encodes a JSON value, and keeps the order of its keys.
func FromJSON(text []byte) ([]byte, error) {
	var e Encoder
	e.begin(nil)
	// The tokens alone would pass a text that is cut off, or goes on.
	err := json.Unmarshal(text, new(json.RawMessage))
	if err == nil {
		err = e.json(text, MessageDepth)
	}
	if err == nil {
		err = e.finish().err()
	}
	if err != nil {
		return nil, err
	}
	return e.buf, nil
}

func (e *Encoder) json(text []byte, depth int) error {
	in := json.NewDecoder(bytes.NewReader(text))
	first, err := in.Token()
	if err != nil {
		return err
	}
	if _, nests := first.(json.Delim); !nests {
		return e.value(reflect.ValueOf(first), 0).err()
	}
	if depth == 0 {
		return errors.New("the value is nested too deep")
	}
	var keys []string
	var items []json.RawMessage
	for in.More() {
		if first == json.Delim('{') {
			key, err := in.Token()
			if err != nil {
				return err
			}
			name, _ := key.(string)
			keys = append(keys, name)
		}
		items = append(items, nil)
		if err := in.Decode(&items[len(items)-1]); err != nil {
			return err
		}
	}
	kind := tagArray
	if first == json.Delim('{') {
		kind = tagObject
	}
	e.head(kind, uint64(len(items)))
	for i, item := range items {
		if kind == tagObject {
			e.Key(keys[i])
		}
		if err := e.json(item, depth-1); err != nil {
			return err
		}
	}
	return nil
}

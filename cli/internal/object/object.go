// Package object reads one JSON object strictly, for errors that a user can act on.
package object

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/sametick/sametick/internal/suggest"
)

// Member is a key that no struct declares, and a pointer to where its value goes.
type Member struct {
	Key    string
	Target any
}

// Decode sets a struct's fields from one JSON object, and returns the keys
// that it had. Unlike json.Unmarshal it refuses a key that is unknown, repeated or
// in the wrong case, and a null, and its errors name no Go type. Each of more is
// one key besides.
func Decode(text []byte, target any, more ...Member) (keys []string, err error) {
	var names []string
	var fields []reflect.Value
	for field, value := range reflect.ValueOf(target).Elem().Fields() {
		names, fields = append(names, field.Tag.Get("json")), append(fields, value)
	}
	for _, m := range more {
		names, fields = append(names, m.Key), append(fields, reflect.ValueOf(m.Target).Elem())
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return nil, fmt.Errorf("%.40q is not a JSON object; one starts with {", text)
	}
	for decoder.More() {
		var value json.RawMessage
		token, err := decoder.Token()
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil, syntaxError(err)
		}
		key, _ := token.(string) // the decoder allows nothing else here
		i := slices.Index(names, key)
		switch {
		case i < 0:
			return nil, fmt.Errorf("unknown key %.64q; %s", key, suggest.Hint(fmt.Sprintf("%.64s", key), names))
		case slices.Contains(keys, key):
			return nil, fmt.Errorf("%q is given twice; keep one", key)
		}
		if wanted := assign(fields[i], value); wanted != "" {
			return nil, fmt.Errorf("%q is %.40s; it must be %s", key, value, wanted)
		}
		keys = append(keys, key)
	}
	if _, err := decoder.Token(); err != nil {
		return nil, syntaxError(err)
	}
	if rest := bytes.TrimSpace(text[decoder.InputOffset():]); len(rest) > 0 {
		return nil, fmt.Errorf("bad JSON: %.40q follows the object; remove it", rest)
	}
	return keys, nil
}

func syntaxError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("bad JSON: the object has no closing }")
	}
	return fmt.Errorf("bad JSON: %w", err)
}

// assign sets a field, or says what kind of value it takes.
func assign(field reflect.Value, value json.RawMessage) (wanted string) {
	// JSON has one kind of number, so 30.0 and 3e1 are whole too, as far as a float64 is exact.
	const mostExact = 1 << 53
	into := func(target any) bool { return string(value) != "null" && json.Unmarshal(value, target) == nil }
	switch target := field.Addr().Interface().(type) {
	case *json.RawMessage:
		*target = value
	case *int:
		var number float64
		if !into(&number) || number < -mostExact || number > mostExact || number != float64(int(number)) {
			return "a whole number"
		}
		*target = int(number)
	case *string:
		if !into(target) {
			return "a string"
		}
	case *bool:
		if !into(target) {
			return "true or false"
		}
	default:
		if !into(target) {
			return "a finite number"
		}
	}
	return ""
}

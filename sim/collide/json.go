package collide

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
)

// Parse builds a world from JSON such as {"boxes": [[0, 0, 0, 1, 1, 1]], "ramps": []},
// or names the first bad value. Either list may be left out.
func Parse(text []byte) (*World, error) {
	var spec Spec
	if err := spec.UnmarshalJSON(bytes.TrimPrefix(text, []byte("\ufeff"))); err != nil {
		return nil, err
	}
	return New(spec)
}

// MarshalJSON writes what Parse reads.
func (w *World) MarshalJSON() ([]byte, error) { return json.Marshal(w.Spec()) }

// UnmarshalJSON refuses what New would, and also the short and long rows that
// package json would pad or cut.
func (s *Spec) UnmarshalJSON(text []byte) error {
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("world: line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return fmt.Errorf("world: %w", err)
	}
	members, ok := document.(map[string]any)
	if !ok {
		return errors.New("world: it must be an object with boxes and ramps")
	}
	known := []string{boxList.name, rampList.name}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("world: unknown member %q; %s", name, suggest.Hint(name, known))
		}
	}
	var spec Spec
	if err := boxList.read(members, func(row []float64) { spec.Boxes = append(spec.Boxes, Box(row)) }); err != nil {
		return err
	}
	if err := rampList.read(members, func(row []float64) { spec.Ramps = append(spec.Ramps, Ramp(row)) }); err != nil {
		return err
	}
	*s = spec
	return nil
}

func (l list) read(members map[string]any, add func(row []float64)) error {
	rows, ok := members[l.name].([]any)
	if !ok && members[l.name] != nil {
		return fmt.Errorf("world: %s must be an array", l.name)
	}
	if err := l.checkCount(uint64(len(rows))); err != nil {
		return err
	}
	row := make([]float64, l.width)
	for index, given := range rows {
		values, _ := given.([]any)
		if len(values) != l.width {
			return fmt.Errorf("world: %s[%d] must be [%s]", l.name, index, strings.Join(columnNames[:l.width], ", "))
		}
		for column, value := range values {
			if row[column], ok = value.(float64); !ok {
				shown, _ := json.Marshal(value) // it came from JSON
				return l.refuse(index, column, fmt.Sprintf("%.40s", shown), "a number")
			}
			if rule := broken(row, column); rule != "" {
				return l.refuse(index, column, value, rule)
			}
		}
		if err := l.checkRow(index, row); err != nil {
			return err
		}
		add(row)
	}
	return nil
}

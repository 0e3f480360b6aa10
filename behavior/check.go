package behavior

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/suggest"
)

// The errors here follow the name of what they are about.

func refusef(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

// require refuses a call for an error about one of its arguments.
func require(what string, err error) {
	if err != nil {
		refusef("%s %w", what, err)
	}
}

func checkName(name string) error {
	if name == "" || len(name) > field.MaxName || name == "__proto__" { // a page keeps names as an object's keys
		return fmt.Errorf("is %.80q; it must be a name of 1 to %d bytes, and not __proto__", name, field.MaxName)
	}
	return nil
}

func checkNumber(n, least, most float64) error {
	if n >= least && n <= most {
		return nil
	}
	if math.IsInf(most, 1) {
		return fmt.Errorf("is %v; it must be %v or more", n, least)
	}
	return fmt.Errorf("is %v; it must be from %v to %v", n, least, most)
}

func checkSigned(n float64) error { return checkNumber(n, -field.MaxMagnitude, field.MaxMagnitude) }

func checkSize(n float64) error { return checkNumber(n, 0, field.MaxMagnitude) }

// checkReach lets infinity pass.
func checkReach(n float64) error { return checkNumber(n, 0, math.Inf(1)) }

func checkPoint(p Vec3) error {
	if math.Abs(p.X) <= field.MaxMagnitude && math.Abs(p.Y) <= field.MaxMagnitude && math.Abs(p.Z) <= field.MaxMagnitude {
		return nil
	}
	return fmt.Errorf("is %v; it must be finite and within ±1e9", p)
}

func unknown(name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("is %.80q, which is unknown; there are none", name)
	}
	return fmt.Errorf("is %.80q, which is unknown; %s", name, suggest.Hint(name, known))
}

func among[Item any](name string, known map[string]Item) (Item, error) {
	item, has := known[name]
	if !has {
		return item, unknown(name, slices.Sorted(maps.Keys(known)))
	}
	return item, nil
}

// about puts a field's name before an error, or returns nil.
func about(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", name, err)
}

// fieldf is an error that starts with a field's name.
func fieldf(format string, args ...any) error { return fmt.Errorf(format, args...) }

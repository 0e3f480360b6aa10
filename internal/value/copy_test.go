package value

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
)

// tank is an engine type: it holds what is not plain data, and has a codec.
type tank struct {
	litres []byte
	leak   func()
}

func (k *tank) AppendBinary(b []byte) ([]byte, error) { return append(b, k.litres...), nil }
func (k *tank) CopyFrom(from *tank)                   { k.litres = append(k.litres[:0], from.litres...) }

func (k *tank) UnmarshalBinary(b []byte) error {
	if k.litres = b; len(b) == 0 {
		return errors.New("it is dry")
	}
	return nil
}

type crew struct {
	Name  string
	Path  []float32
	Next  *crew
	cache int `json:"-"`
}

type ship struct {
	fuel   *tank
	Spare  tank
	Crew   []*crew
	ByName map[string]crew
	Grid   [2][]int
	Any    any
	log    []string `json:"-"`
}

func newShip() *ship {
	return &ship{
		fuel: &tank{litres: bytes.Repeat([]byte{7}, 99), leak: func() {}}, Spare: tank{litres: []byte{1}}, Grid: [2][]int{{}, nil},
		Crew:   []*crew{{Name: "a", Path: []float32{1, 2}, Next: &crew{Name: "b"}, cache: 5}, nil},
		ByName: map[string]crew{"c": {Path: []float32{3}}, "d": {}}, Any: map[string]any{"n": 1.5},
	}
}

func stateOf(t *testing.T, v any) []byte {
	t.Helper()
	encoded, err := (&Encoder{State: true}).Append(nil, v)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestACopyEqualsARestoreAndSharesNothing(t *testing.T) {
	constant := []float32{8, 9}
	from, to, restored := newShip(), &ship{Crew: []*crew{{Path: constant}}, log: []string{"kept"}}, &ship{log: []string{"kept"}}
	from.Any = []any{"x", map[string]any{"deep": []any{true}}}
	before := stateOf(t, from)
	node, _ := Parse(before, StateDepth)
	if err := errors.Join(Check(reflect.TypeOf(from)), node.Assign(restored)); err != nil {
		t.Fatal(err)
	}
	var c Copier
	for range 3 {
		if err := c.Copy(to, from); err != nil || !reflect.DeepEqual(to, restored) {
			t.Fatalf("the copy is %+v, with %v; a restore gives %+v", to, err, restored)
		}
		to.fuel.litres[0], to.Spare.litres[0], to.Crew[0].Path[0], to.Crew[0].Next.Name, to.Crew[0].cache = 0, 0, 0, "", 1
		to.ByName["c"].Path[0], to.ByName["e"], to.Any.([]any)[0] = 0, crew{}, nil
		to.Crew[0].Path, to.Crew[1] = constant, to.Crew[0]
	}
	if !bytes.Equal(stateOf(t, from), before) || constant[0] != 8 {
		t.Errorf("the source is now %+v, and the constant %v", from, constant)
	}
}

func TestSteadyCopiesAllocateNothing(t *testing.T) {
	type mixed struct{ States []any }
	from, to := &mixed{[]any{newShip(), &crew{Name: "z"}, 2.5}}, &mixed{}
	from.States[0].(*ship).Spare = tank{}
	var c Copier
	if n := testing.AllocsPerRun(20, func() { _ = c.Copy(to, from) }); n != 0 || to.States[1].(*crew).Name != "z" || to.States[1] == from.States[1] {
		t.Errorf("%v allocations gave %+v", n, to)
	}
}

func TestACopyRefusesWhatARestoreWould(t *testing.T) {
	loop := &crew{}
	loop.Next = loop
	for want, from := range map[string]*ship{"holds itself": {Crew: []*crew{loop}}, "not plain data": {Any: func() {}}} {
		if err := new(Copier).Copy(&ship{}, from); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATypeWithACodecIsDiffedAndRefusedByName(t *testing.T) {
	a, b := newShip(), newShip()
	b.fuel.litres[97] = 8
	first, _ := Parse(stateOf(t, a), StateDepth)
	second, _ := Parse(stateOf(t, b), StateDepth)
	var found []string
	Diff("", &first, &second, func(path, a, b string) { found = append(found, path, a, b) })
	if want := []string{".fuel", "0707 at byte 97 of 99", "0807 at byte 97 of 99"}; !reflect.DeepEqual(found, want) {
		t.Errorf("got %q", found)
	}
	b.fuel.litres = nil
	dry, _ := Parse(stateOf(t, b), StateDepth)
	if err := dry.Assign(a); err == nil || err.Error() != "field fuel is not a value.tank: it is dry" {
		t.Errorf("got %v", err)
	}
}

func TestATypedPointerIsRestoredAndCopiedAsItsOwnType(t *testing.T) {
	type state struct{ Held Typed }
	from, restored, copied := state{&[]int16{1, 2}}, state{new([]int16)}, state{}
	encoded, err := (&Encoder{State: true}).Append(nil, &from)
	node, _ := Parse(encoded, StateDepth)
	if err = errors.Join(err, node.Assign(&restored), new(Copier).Copy(&copied, &from)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(from, restored) || !reflect.DeepEqual(from, copied) || copied.Held == from.Held {
		t.Errorf("got %#v and %#v", restored.Held, copied.Held)
	}
}

func TestOmitzeroLeavesAFieldOutOfAMessageButNotOutOfState(t *testing.T) {
	v := struct {
		A, B int `json:",omitzero"`
	}{B: 2}
	for want, e := range map[string]*Encoder{`{"b":2}`: {}, `{"a":0,"b":2}`: {State: true}} {
		encoded, err := e.Append(nil, v)
		if node, _ := Parse(encoded, StateDepth); err != nil || string(node.AppendJSON(nil)) != want {
			t.Errorf("got %s and %v; want %s", node.AppendJSON(nil), err, want)
		}
	}
}

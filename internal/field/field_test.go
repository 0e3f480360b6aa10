package field_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

func TestTheTableIsTheLayoutOfFieldsAndOfABody(t *testing.T) {
	for typ, count := range map[reflect.Type]int{reflect.TypeFor[room.Fields](): field.Count, reflect.TypeFor[preset.Body](): field.Moved} {
		x, _ := typ.FieldByName("X")
		i := 0
		for f := range typ.Fields() {
			if f.Type.Kind() == reflect.String {
				continue
			}
			row, kind := field.Table[i], reflect.Float32
			if row.Unit == field.Bits {
				kind = reflect.Uint32
			}
			if strings.ToLower(f.Name) != row.Name || f.Type.Kind() != kind || f.Offset != x.Offset+uintptr(4*i) {
				t.Errorf("%v.%s, a %v at %d, is not row %d: %+v", typ, f.Name, f.Type, f.Offset, i, row)
			}
			i++
		}
		if i != count {
			t.Errorf("%v has %d numbers, want %d", typ, i, count)
		}
	}
	for i, name := range map[int]string{field.X: "x", field.VX: "vx", field.Epoch: "epoch"} {
		if field.Table[i].Name != name {
			t.Errorf("row %d is %s, want %s", i, field.Table[i].Name, name)
		}
	}
}

func TestAnglesBlendTheShortWayAndExactFieldsNotAtAll(t *testing.T) {
	for unit, want := range map[field.Unit]float64{field.Length: 1.5, field.Angle: 3 + (2*math.Pi-6)/4, field.Exact: 3} {
		if got := unit.Blend(3, -3, 0.25); math.Abs(float64(got)-want) > 1e-6 {
			t.Errorf("unit %d gave %v, want %v", unit, got, want)
		}
	}
}

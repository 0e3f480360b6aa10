package field_test

import (
	"math"
	"reflect"
	"slices"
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
			if f.Type.Kind() == reflect.String || f.Name == "custom" || f.Name == "VisibleTo" {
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

func TestAddedFieldsLieWhereCustomOfLooks(t *testing.T) {
	fields, _, err := room.Config{Fields: []room.Field{{Name: "mana"}, {Name: "ammo", Type: room.I32}}}.Blank()
	if err != nil {
		t.Fatal(err)
	}
	fields.SetFloat("mana", 1)
	fields.SetInt("ammo", -1)
	declared, _ := reflect.TypeFor[room.Fields]().FieldByName("custom")
	custom := field.CustomOf(&fields.X)
	if at := reflect.ValueOf(&fields).Elem().FieldByIndex(declared.Index).Addr(); at.Type() != reflect.TypeOf(custom) || at.Pointer() != reflect.ValueOf(custom).Pointer() {
		t.Fatalf("custom is a %v at offset %d, which is not just after the numbers", declared.Type, declared.Offset)
	}
	if got := custom.Used(); !slices.Equal(got, []uint32{0x3f800000, 0xffffffff}) {
		t.Errorf("the words are %x", got)
	}
}

func TestAnglesBlendTheShortWayAndExactFieldsNotAtAll(t *testing.T) {
	for unit, want := range map[field.Unit]float64{field.Length: 1.5, field.Angle: 3 + (2*math.Pi-6)/4, field.Exact: 3} {
		if got := unit.Blend(3, -3, 0.25); math.Abs(float64(got)-want) > 1e-6 {
			t.Errorf("unit %d gave %v, want %v", unit, got, want)
		}
	}
}

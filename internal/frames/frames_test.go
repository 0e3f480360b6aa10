package frames

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// fill gives every exported field a value, so that one which the codec lacks fails the round trip.
func fill(v reflect.Value, random *rand.Rand) {
	if !v.CanSet() || random.IntN(4) == 0 && v.Kind() != reflect.Struct {
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt((random.Int64N(2*maxNumber) - maxNumber) >> random.IntN(48))
	case reflect.Uint8, reflect.Uint32:
		v.SetUint(uint64(random.Uint32()))
	case reflect.Float32:
		v.SetFloat([]float64{math.Copysign(0, -1), math.Inf(1), 1, random.NormFloat64()}[random.IntN(4)])
	case reflect.String:
		v.SetString([]string{"p1", "p2", "p3", "é\x00\xff"}[random.IntN(4)])
	case reflect.Slice:
		n := 1 + random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), random)
		}
	case reflect.Struct:
		for f, member := range v.Fields() {
			if f.Name != "Count" && f.Name != "Predicted" { // the room counts inputs itself, and a guess is never sent
				fill(member, random)
			}
		}
	default:
		panic("a frame has a field of a new kind: " + v.Type().String())
	}
}

func randomFrame(random *rand.Rand) *room.Frame {
	f := &room.Frame{}
	fill(reflect.ValueOf(f).Elem(), random)
	return f
}

// spelled tells -0 from 0, as DeepEqual does not.
func spelled(f *room.Frame) string { return fmt.Sprintf("%+v", *f) }

func TestEveryFieldOfAFrameComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var e Encoder
	var d Decoder
	for i := range 1000 {
		if i%50 == 0 {
			e.Reset()
			d = Decoder{}
		}
		want := randomFrame(random)
		encoded, err := e.Encode(want)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := d.Decode(encoded); err != nil || spelled(got) != spelled(want) {
			t.Fatalf("frame %d came back as %+v, %v; want %+v", i, got, err, want)
		}
	}
}

func TestAPlayerWhoChangesNothingTakesFiveBitsAndNoAllocation(t *testing.T) {
	f := &room.Frame{}
	for i := range 16 {
		f.Turns = append(f.Turns, room.Turn{Player: fmt.Sprint("p", i), Inputs: []room.Input{{MoveX: 0.3, Buttons: 1}}})
	}
	var e Encoder
	var encoded []byte
	allocations := testing.AllocsPerRun(10, func() {
		for i := range f.Turns {
			f.Turns[i].Inputs[0].Seq++
		}
		encoded, _ = e.Encode(f)
	})
	if want := (2 + 16*5 + 7) / 8; len(encoded) != want || allocations != 0 {
		t.Errorf("it took %d bytes and %v allocations; want %d and none", len(encoded), allocations, want)
	}
}

func TestTheExampleInTheDocsHasItsBytes(t *testing.T) {
	encoded, err := new(Encoder).Encode(&room.Frame{Turns: []room.Turn{{Player: "a", Inputs: []room.Input{{Seq: 1, Buttons: 1}}}}})
	// In the order written: 0, 1 010, 1 010 10000110, 0, 1, 1 00000 1 0 01, 0, 0.
	if want := []byte{0xaa, 0xc2, 0x0c, 0x12}; err != nil || !bytes.Equal(encoded, want) {
		t.Errorf("got % x, %v; want % x", encoded, err, want)
	}
}

func TestFramesPastTheLimitsAreRefusedAtBothEnds(t *testing.T) {
	for name, f := range map[string]*room.Frame{
		"items":  {Turns: []room.Turn{{Inputs: make([]room.Input, maxItems)}}},
		"number": {Turns: []room.Turn{{Inputs: []room.Input{{Seq: math.MinInt}}}}},
	} {
		if _, err := new(Encoder).Encode(f); err == nil {
			t.Errorf("a frame past the limit of its %s was encoded", name)
		}
	}
	for leaves, wantRead := range map[int]bool{maxItems: true, maxItems + 1: false} {
		var w wire.Writer
		w.Bits(0b01, 2)
		w.Uint(leaves)
		for range 3*leaves + 2 { // empty texts, and the other two lists
			w.Uint(0)
		}
		w.Bool(false)
		if _, err := new(Decoder).Decode(w.Bytes()); (err == nil) != wantRead {
			t.Errorf("a frame of %d leaves gave %v", leaves, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 8 {
		var e Encoder
		first, _ := e.Encode(randomFrame(random))
		first = bytes.Clone(first)
		second, _ := e.Encode(randomFrame(random))
		f.Add(first, second)
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var d, again Decoder
		var e Encoder
		for _, encoded := range [][]byte{first, second} {
			want, err := d.Decode(encoded)
			if err != nil {
				return
			}
			if encoded, err = e.Encode(want); err != nil {
				t.Fatal(err)
			}
			if got, err := again.Decode(encoded); err != nil || spelled(got) != spelled(want) {
				t.Fatalf("%+v came back as %+v, %v", want, got, err)
			}
		}
	})
}

package conformance

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

func TestEncodingGivesTheVectors(t *testing.T) {
	type vector struct {
		JSON    json.RawMessage `json:"json,omitempty"`
		Number  *f64            `json:"number,omitempty"`
		Bytes   string          `json:"bytes,omitempty"`
		Map     [][2]int        `json:"map,omitempty"`
		Encoded string          `json:"encoded"`
	}
	var vectors []vector
	record := func(v vector, data any) {
		encoded, err := room.DataOf(data)
		if v.JSON != nil {
			encoded, err = value.FromJSON(v.JSON)
		}
		if err != nil {
			t.Fatal(err)
		}
		v.Encoded = hex.EncodeToString(encoded)
		vectors = append(vectors, v)
	}
	for _, text := range []string{
		`null`, `false`, `true`, `""`, `"a\u0000é€😀"`, `"` + strings.Repeat("x", 128) + `"`, `[]`, `{}`, `[1,-1,0.5,0.1,[null]]`,
		`{"z":1,"a":2,"":3}`, `[{"x":1,"y":2},{"y":3,"x":{"x":"y"}}]`, strings.Repeat("[", 32) + strings.Repeat("]", 32),
	} {
		record(vector{JSON: []byte(text)}, nil)
	}
	record(vector{Bytes: "00ff80"}, []byte{0, 0xff, 0x80})
	record(vector{Map: [][2]int{{-2, 1}, {3, 2}, {10, 3}}}, map[int]int{10: 3, -2: 1, 3: 2})
	numbers := []float64{
		0, 1, 127, 128, 129, 1 << 31, 1 << 32, 1<<53 - 1, 1 << 53, 1<<53 + 2, 1 << 63, 1 << 64, 0.5, 0.1, float64(float32(0.1)), 1<<24 + 0.5,
		math.MaxFloat32, 0x1p128, math.SmallestNonzeroFloat32, 0x1p-150, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.NaN(),
	}
	for s := stream(5); len(numbers) < 36; {
		numbers = append(numbers, s.anyF64(), float64(s.anyF32()), float64(s.word()))
	}
	for _, x := range numbers {
		record(vector{Number: new(f64(x))}, x)
		record(vector{Number: new(f64(-x))}, -x)
	}
	checkVectors(t, "value.json", vectors)
}

func TestARefusedEncodingStaysRefused(t *testing.T) {
	type vector struct {
		Encoded string `json:"encoded"`
		Problem string `json:"problem"`
	}
	vectors := []vector{
		{"0c", "an unknown tag"},
		{"0000", "bytes after the value"},
		{"050000", "a cut-off number"},
		{"0380", "a cut-off varint"},
		{"070561", "a cut-off string"},
		{"08ffffffff0f", "more items than bytes"},
		{"0480808080808080808001", "an integer below -2^63"},
		{"09010100", "a key used before it is spelled"},
		{strings.Repeat("0801", 33) + "00", "33 levels in a message"},
		{"09c9018004" + strings.Repeat("6b", 256) + "00" + strings.Repeat("0100", 200), "numbered keys for more than 64 times its size"},
	}
	for _, v := range vectors {
		encoded, err := hex.DecodeString(v.Encoded)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := value.Parse(encoded, value.MessageDepth); err == nil {
			t.Errorf("%s was taken", v.Problem)
		}
	}
	checkVectors(t, "value-refused.json", vectors)
}

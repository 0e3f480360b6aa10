package value

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type fataler interface{ Fatalf(string, ...any) }

func encode(t fataler, v any) []byte {
	encoded, err := (&Encoder{State: true}).Append(nil, v)
	if err != nil {
		t.Fatalf("encoding %v: %v", v, err)
	}
	return encoded
}

func parse(t fataler, encoded []byte) *Node {
	node, err := Parse(encoded, StateDepth)
	if err != nil {
		t.Fatalf("parsing %x: %v", encoded, err)
	}
	return &node
}

func unhex(text string) []byte {
	raw, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return raw
}

func refused(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %q", err, says)
	}
}

func differences(a, b *Node) (found []string) {
	Diff("", a, b, func(path, a, b string) { found = append(found, path+": "+a+" / "+b) })
	return found
}

type point struct{ X, Y int }

func TestValuesGiveTheBytesWorkedOutOnPaper(t *testing.T) {
	for want, values := range map[string][]any{
		"00":                       {nil, (*int)(nil), []int(nil), map[string]int(nil)},
		"01":                       {false},
		"02":                       {true},
		"03 ac02":                  {300, uint16(300), 300.0, float32(300), new(300)},
		"04 00":                    {-1, -1.0},
		"03 ffffffffffffff0f":      {1<<53 - 1, float64(1<<53 - 1)},
		"05 0000005a":              {float64(1 << 53)},
		"04 ffffffffffffffff7f":    {math.MinInt64},
		"05 0000003f":              {0.5, float32(0.5)},
		"05 00000080":              {math.Copysign(0, -1)},
		"05 000080ff":              {math.Inf(-1)},
		"05 0000c07f":              {math.NaN(), math.Float64frombits(0xfff8000000000123), math.Float32frombits(0xffc00001)},
		"06 9a9999999999b93f":      {0.1},
		"07 02 c3a9":               {"é"},
		"0b 02 0102":               {[]byte{1, 2}},
		"08 02 0301 0302":          {[]int{1, 2}, [2]byte{1, 2}, []any{1.0, 2.0}},
		"0a 02 0401 01 030a 02":    {map[int]bool{10: true, -2: false}},
		"0902 0278 0301 0279 0302": {point{1, 2}, map[string]int{"y": 2, "x": 1}},

		"0802 0902 0278 0301 0279 0302 0902 01 0303 03 0304": {[]point{{1, 2}, {3, 4}}},
	} {
		for _, v := range values {
			if got := encode(t, v); !bytes.Equal(got, unhex(want)) {
				t.Errorf("%#v is %x, want %s", v, got, want)
			}
		}
	}
}

func TestTheHashIsTheTwoPublishedChecksums(t *testing.T) {
	if got := Hash([]byte("123456789")); got != 0xcbf43926_e3069283 {
		t.Errorf("got %x", got)
	}
}

func TestFieldsAreNamedAsInJavaScript(t *testing.T) {
	v := struct {
		HP, DirX, URLPath, hidden int
		Tagged                    int `json:"Other,omitempty"`
		Scratch                   int `json:"-"`
		point
	}{hidden: 1}
	const want = `{"hp":0,"dirX":0,"urlPath":0,"hidden":1,"Other":0,"x":0,"y":0}`
	if got := parse(t, encode(t, v)).AppendJSON(nil); string(got) != want {
		t.Errorf("got %s", got)
	}
}

type sample struct {
	On     bool
	Small  int8
	Big    int64
	Huge   uint64
	Single float32
	Double float64
	Text   string
	Raw    []byte
	Grid   [2][]point
	Named  map[string]*point
	Placed map[point]float64
	Sparse map[int32][]string
}

func TestAnyStateComesBackEqualAndEncodesAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type state struct{ unexported sample }
		want, got := state{rapid.Make[sample]().Draw(t, "want")}, state{rapid.Make[sample]().Draw(t, "overwritten")}
		encoded := encode(t, want)
		if err := parse(t, encoded).Assign(&got); err != nil || !reflect.DeepEqual(got, want) || !bytes.Equal(encode(t, got), encoded) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if _, err := Parse(encoded[:rapid.IntRange(1, len(encoded)-1).Draw(t, "cut")], StateDepth); err == nil {
			t.Fatalf("a cut-off value was taken")
		}
	})
}

func nested(depth int) (v any) {
	for range depth {
		v = []any{v}
	}
	return v
}

func TestWhatCannotBeRestoredIsRefusedByName(t *testing.T) {
	type chain struct{ Next *chain }
	type handle struct{ _ Handle }
	loop := &chain{}
	loop.Next = loop
	for says, v := range map[string]any{
		"field deep[a].f is a func()":             struct{ Deep map[string]struct{ F func() } }{map[string]struct{ F func() }{"a": {}}},
		"field next.next.next":                    loop,
		"field h is a value.handle, a handle":     struct{ H handle }{},
		"field [0] is an interface that holds a ": []any{1},
		`two fields called "hp"`:                  struct{ HP, hp int }{},
		"field p leads to a nil []int":            struct{ P *[]int }{new([]int)},
		"field [0] leads to a nil map":            []any{map[string]any(nil)},
		"has NaN in a key":                        map[float64]int{math.NaN(): 1},
		"nested too deep":                         nested(StateDepth + 1),
	} {
		buf, err := (&Encoder{State: true}).Append([]byte("kept"), v)
		if refused(t, err, says); string(buf) != "kept" || TooLong(err) {
			t.Errorf("%q left %q", says, buf)
		}
	}
	refused(t, Check(reflect.TypeFor[struct{ List []struct{ C chan int } }]()), "field list.c is a chan int")
	refused(t, Check(reflect.TypeFor[struct{ M map[*int]int }]()), "field m is a map keyed by *int")
	if err := Check(reflect.TypeFor[chain]()); err != nil {
		t.Errorf("a recursive type gave %v", err)
	}
}

func TestDepthAndSizeLimitsAreExact(t *testing.T) {
	for depth, ok := range map[int]bool{32: true, 33: false} {
		_, encodeErr := new(Encoder).Append(nil, nested(depth))
		_, parseErr := Parse(encode(t, nested(depth)), MessageDepth)
		_, jsonErr := FromJSON([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)))
		if (encodeErr == nil) != ok || (parseErr == nil) != ok || (jsonErr == nil) != ok {
			t.Errorf("%d deep gave %v, %v and %v", depth, encodeErr, parseErr, jsonErr)
		}
	}
	for text, tooLong := range map[string]bool{"12345678": false, "123456789": true} {
		if _, err := (&Encoder{Limit: 10}).Append([]byte("before"), text); TooLong(err) != tooLong {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestDataPastItsLimitNamesTheFieldThatTookItThere(t *testing.T) {
	long := strings.Repeat("x", 100)
	for says, v := range map[string]any{
		"field first takes": struct{ First, Next string }{First: long},
		"field last takes":  struct{ Before, Last string }{Last: long},
		"field [1] takes":   []string{"", long, ""},
		"field [24] takes":  make([]struct{}, 1000),
	} {
		_, err := (&Encoder{Limit: 51}).Append(nil, v)
		refused(t, err, says)
	}
}

func TestBadBytesAreRefused(t *testing.T) {
	for text, says := range map[string]string{
		"0c": "unknown tag 12", "00 00": "bytes follow", "05 0000": "cut off", "07 ffffffff0f 61": "cut off",
		"08 ffffffffffffffff7f": "cut off", "03 80": "bad number", "04 80808080808080808001": "bad number",
		"09 01 01 00": "before spelling it",
	} {
		_, err := Parse(unhex(text), MessageDepth)
		refused(t, err, says)
	}
}

func TestAShortValueCannotStandForAHugeOneByRepeatingAKey(t *testing.T) {
	key := strings.Repeat("k", 2000)
	_, err := Parse(slices.Concat(unhex("09 e907 a01f"), []byte(key), unhex("00"), bytes.Repeat(unhex("01 00"), 1000)), MessageDepth)
	refused(t, err, "repeats keys that are too long")
	_, err = new(Encoder).Append(nil, slices.Repeat([]map[string]bool{{key: true}}, 1000))
	refused(t, err, "repeats keys that are too long")
	parse(t, encode(t, slices.Repeat([]map[string]bool{{key[:128]: true}}, 1000)))
}

func fromJSON(t fataler, text string) *Node {
	encoded, err := FromJSON([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return parse(t, encoded)
}

func TestAValueThatDoesNotFitNamesItsField(t *testing.T) {
	for text, says := range map[string]string{
		`{"small":128}`:             "field small is 128; it must be a whole number from -128 to 127",
		`{"big":1.5}`:               "field big is 1.5; it must be a whole number",
		`{"huge":-1}`:               "field huge is -1; it must be a whole number from 0 to 18446744073709551615",
		`{"single":1e39}`:           "field single is 1e+39",
		`{"grid":[[]]}`:             "field grid is [[]]; it must be an array of 2",
		`{"named":{"a":{"y":"s"}}}`: `field named["a"].y is "s"`,
		`7`:                         "the value is 7; it must be an object",
	} {
		refused(t, fromJSON(t, text).Assign(new(sample)), says)
	}
	refused(t, fromJSON(t, "1").Assign(sample{}), "needs a pointer")
	got := sample{Big: 1, Huge: 1, Text: "stale"}
	if err := fromJSON(t, `{"big":-0,"huge":-0,"unknown":[1]}`).Assign(&got); err != nil || !reflect.DeepEqual(got, sample{}) {
		t.Errorf("-0, a missing and an unknown member gave %+v, %v", got, err)
	}
}

func TestJSONKeepsItsOrderAndMustBeWhole(t *testing.T) {
	const text = `{"z":[1,-2,0.1,null,true],"a":{"z":"é\n"}}`
	if got := fromJSON(t, text).AppendJSON(nil); string(got) != text {
		t.Errorf("got %s", got)
	}
	for _, bad := range []string{``, `[1`, `{"a":1`, `[1}`, `1 2`, `1e999`} {
		if got, err := FromJSON([]byte(bad)); err == nil || got != nil {
			t.Errorf("%q gave %x, %v", bad, got, err)
		}
	}
	if node := parse(t, encode(t, []float64{1, math.NaN()})); node.Finite() || string(node.AppendJSON(nil)) != "[1,null]" {
		t.Errorf("NaN gave %s", node.AppendJSON(nil))
	}
}

func TestDiffNamesEachDifference(t *testing.T) {
	a := fromJSON(t, `{"list":[{"id":"a","x":0},{"id":"b"},{"id":"c"}],"gone":1,"same":[2]}`)
	b := fromJSON(t, `{"list":[{"id":"a","x":-0},{"id":"c"},{"id":"b"}],"same":[2],"new":"s"}`)
	want := []string{`.list["a"].x: 0 / -0`, `.list: ["b"] before ["c"] / ["c"] before ["b"]`, `.gone: 1 / nothing`, `.new: nothing / "s"`}
	if got := differences(a, b); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(encode(f, sample{Raw: []byte{1}, Named: map[string]*point{"a": {}}, Placed: map[point]float64{{}: 0.1}}))
	f.Add(unhex("0a 01 0801 0a00 05 0000c07f"))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		node, err := Parse(encoded, MessageDepth)
		if err != nil {
			return
		}
		// An escape takes six bytes.
		if text := node.AppendJSON(nil); !json.Valid(text) || len(text) > 8*maxKeyGrowth*(len(encoded)+1) {
			t.Errorf("its JSON is %.200s, %d bytes long", text, len(text))
		}
		if found := differences(&node, parse(t, encoded)); found != nil {
			t.Errorf("it differs from itself: %q", found)
		}
		if found := differences(&node, &Node{}); (found == nil) != (node.tag == tagNull) {
			t.Errorf("it differs from null in %q", found)
		}
		for _, target := range []any{new(sample), new(any)} {
			if node.Assign(target) != nil {
				continue
			}
			if again, err := new(Encoder).Append(nil, target); err == nil {
				parse(t, again)
			}
		}
	})
}

func FuzzFromJSON(f *testing.F) {
	f.Add(`{"a":[1,-0.5,"\u00e9",null,{"a":true}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		encoded, err := FromJSON([]byte(text))
		if err != nil {
			return
		}
		var got, want any
		if err := json.Unmarshal([]byte(text), &want); err != nil {
			t.Fatalf("it was taken, though: %v", err)
		}
		if err := parse(t, encoded).Assign(&got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestALongUnknownKeyIsCutBetweenCharacters(t *testing.T) {
	node := parse(t, encode(t, map[string]int{"a" + strings.Repeat("é", 40): 1}))
	refused(t, node.Unknown(reflect.TypeFor[point]()), "field a"+strings.Repeat("é", 29)+" is unknown")
}

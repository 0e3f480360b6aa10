package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the vector files from Go's results")

// f64 and f32 are written as their bits, with one pattern for every NaN.
type (
	f64 float64
	f32 float32
)

func (x f64) bits() uint64 {
	if math.IsNaN(float64(x)) {
		return 0x7ff8000000000000
	}
	return math.Float64bits(float64(x))
}

func (x f32) bits() uint32 {
	if math.IsNaN(float64(x)) {
		return 0x7fc00000
	}
	return math.Float32bits(float32(x))
}

func (x f64) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", x.bits()), nil }
func (x f32) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%08x", x.bits()), nil }

// checkVectors fails unless the file holds exactly these cases. With -update it writes them.
func checkVectors[Case any](t *testing.T, file string, cases []Case) {
	t.Helper()
	lines := make([]string, len(cases))
	for i, c := range cases {
		line, err := json.Marshal(c)
		if err != nil {
			t.Fatal(err)
		}
		lines[i] = string(line)
	}
	computed := "[\n" + strings.Join(lines, ",\n") + "\n]\n"
	if *update {
		if err := os.WriteFile(file, []byte(computed), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if difference := firstDifference(string(stored), computed); difference != "" {
		t.Errorf("%s:%s\nIf the change is meant, run: go test ./conformance -update", file, difference)
	}
}

func firstDifference(stored, computed string) string {
	// Git on Windows may check the files out with CRLF.
	want := append(strings.Split(strings.ReplaceAll(stored, "\r\n", "\n"), "\n"), "(the end)")
	got := append(strings.Split(computed, "\n"), "(the end)")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("%d:\n  stored   %s\n  computed %s", i+1, want[i], got[i])
		}
	}
	return ""
}

func TestAChangedOrMissingVectorIsFoundByLine(t *testing.T) {
	for stored, line := range map[string]string{"a\nb\nc": "", "a\nB\nc": "2", "a\nb": "3", "a\nb\nc\nd": "4"} {
		if got, _, _ := strings.Cut(firstDifference(stored, "a\nb\nc"), ":"); got != line {
			t.Errorf("%q differs at line %q, want %q", stored, got, line)
		}
	}
}

package splice

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

const limit = 1 << 20

func roundTrip(t testing.TB, d *Differ, old, next []byte) (patch []byte) {
	t.Helper()
	patch = d.Append(nil, old, next)
	if got, err := Apply(old, patch, len(next)); err != nil || !bytes.Equal(got, next) {
		t.Fatalf("%.200q to %.200q gave %.200q, %v", old, next, got, err)
	}
	// The new bytes whole would take a count before them and a 0 after.
	if len(patch) > len(next)+len(next)/100+4 {
		t.Fatalf("%d new bytes took a patch of %d", len(next), len(patch))
	}
	return patch
}

func noise(random *rand.Rand, length, alphabet int) []byte {
	b := make([]byte, length)
	for i := range b {
		b[i] = byte(random.IntN(alphabet))
	}
	return b
}

func TestWorkedExamples(t *testing.T) {
	const old = "abcdefghij0klmnopqrst"
	for _, example := range []struct{ old, next, patch string }{
		{old, "", ""},
		{"", "abc", "\x03abc\x00"},
		{old, old, "\x00\x15\x00"},
		{old, "abcdefghij1klmnopqrst", "\x00\x0a\x00" + "\x011\x0a\x00"},
		{old, "abcdefghij123klmnopqrst", "\x00\x0a\x00" + "\x03123\x0a\x03"}, // 3 is -2
		{old, "cdefghij0klmnopqrst", "\x00\x13\x04"},                         // 4 is +2
		{old, old + "!", "\x00\x15\x00" + "\x01!\x00"},
	} {
		if got := roundTrip(t, new(Differ), []byte(example.old), []byte(example.next)); string(got) != example.patch {
			t.Errorf("%q to %q is %q; want %q", example.old, example.next, got, example.patch)
		}
	}
}

func TestAPatchThatDoesNotFitIsRefused(t *testing.T) {
	for name, patch := range map[string]string{
		"new bytes cut short":  "\x05ab",
		"no count of copies":   "\x01a",
		"no distance":          "\x00\x01",
		"before the old":       "\x00\x01\x01",
		"past the old":         "\x00\x08\x06",
		"past the limit":       "\x00\x0a\x00\x00\x0a\x13",
		"a count past 64 bits": "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
	} {
		if got, err := Apply([]byte("0123456789"), []byte(patch), 19); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}

func TestRandomEditsRoundTripAndCostLittleMoreThanTheirBytes(t *testing.T) {
	var d Differ // one for all, so that a stale index would show
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		alphabet := []int{1, 2, 16, 256}[seed%4]
		old := noise(random, random.IntN(4000), alphabet)
		next, budget := slices.Clone(old), 8
		for range random.IntN(5) {
			at := random.IntN(len(next) + 1)
			added := noise(random, random.IntN(60), alphabet)
			next = slices.Replace(next, at, min(len(next), at+random.IntN(200)), added...)
			budget += len(added) + 3*block
		}
		if patch := roundTrip(t, &d, old, next); len(patch) > budget {
			t.Fatalf("seed %d: the patch takes %d bytes; want at most %d", seed, len(patch), budget)
		}
	}
}

func TestAListOfLikeItemsMayShiftByAWholeItem(t *testing.T) {
	for _, padding := range []int{0, 30, 200} {
		list := func(from, to int) (b []byte) {
			for n := from; n < to; n++ {
				b = fmt.Appendf(b, `{"kind":"sword","id":%d,"notes":"%*s"},`, 1000+n, padding, "")
			}
			return b
		}
		item := len(list(0, 1))
		for _, next := range [][]byte{list(0, 200), list(2, 200), list(2, 201)} {
			if patch := roundTrip(t, new(Differ), list(1, 200), next); len(patch) > item+24 {
				t.Errorf("with items of %d bytes, the patch takes %d", item, len(patch))
			}
		}
	}
}

func TestTheWorkGrowsWithTheLengthAndNoFaster(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	speckled := func(n, every int) []byte {
		b := make([]byte, n)
		for i := 0; i < n; i += every {
			b[i] = 1
		}
		return b
	}
	for name, pair := range map[string]func(n int) (old, next []byte){
		"unrelated":         func(n int) (_, _ []byte) { return noise(random, n, 256), noise(random, n, 256) },
		"two letters":       func(n int) (_, _ []byte) { return noise(random, n, 2), noise(random, n, 2) },
		"specks on zeros":   func(n int) (_, _ []byte) { return make([]byte, n), speckled(n, 41) },
		"specks wiped away": func(n int) (_, _ []byte) { return speckled(n, 41), make([]byte, n) },
		"another period":    func(n int) (_, _ []byte) { return speckled(n, 97), speckled(n, 101) },
	} {
		work := func(n int) int {
			var d Differ
			old, next := pair(n)
			roundTrip(t, &d, old, next)
			return d.work
		}
		if small, large := work(4<<10), work(64<<10); small == 0 || large > 20*small {
			t.Errorf("%s: 16 times the bytes took the work from %d to %d", name, small, large)
		}
	}
}

func FuzzSplice(f *testing.F) {
	f.Add([]byte("abcdefghij0klmnopqrst"), []byte("\x00\x0a\x00\x03123\x0a\x03"))
	f.Add(bytes.Repeat([]byte("item 1, item 2, "), 8), bytes.Repeat([]byte("item 2, item 1, "), 9))
	f.Fuzz(func(t *testing.T, old, other []byte) {
		roundTrip(t, new(Differ), old, other)
		if got, err := Apply(old, other, limit); err == nil && len(got) > limit {
			t.Fatalf("a patch gave %d bytes", len(got))
		}
	})
}

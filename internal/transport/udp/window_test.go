package udp

import (
	"math/rand/v2"
	"testing"
)

func TestWindowAgreesWithASetOfAllCounters(t *testing.T) {
	const seed = 7
	random := rand.New(rand.NewPCG(seed, 0))
	for _, start := range []uint64{0, 1<<16 - 100, 1<<32 - 100} {
		w, seen, next := window{next: start}, map[uint64]bool{}, start
		for range 50_000 {
			step := random.Int64N(330) - 300
			if random.IntN(200) == 0 {
				step = random.Int64N(1 << 15)
			}
			counter := uint64(max(int64(next)+step, 0))
			want := !seen[counter] && counter+windowSize >= next
			got, fresh := w.expand(uint16(counter))
			if fresh != want || fresh && got != counter {
				t.Fatalf("seed %d: counter %d before %d read as %d, fresh: %v", seed, counter, next, got, fresh)
			}
			if fresh && w.mark(counter) != (counter >= next) {
				t.Fatalf("seed %d: counter %d before %d is wrongly called newest, or not", seed, counter, next)
			}
			seen[counter], next = true, max(next, counter+1)
		}
	}
}

package authority

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAShareGrantsWhatSortingByPriorityWould(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 2000 {
		claims, spread := make([]claim, 1+random.IntN(40)), uint32(1)<<random.IntN(32)
		order := make([]int, len(claims))
		for i := range claims {
			claims[i], order[i] = claim{random.Uint32N(spread), 1 + random.Uint32N(100)}, i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(claims[b].priority, claims[a].priority) })
		budget, want := 1+random.IntN(2500), make([]bool, len(claims))
		for i, left := 0, budget; i < len(order) && left > 0; i++ {
			want[order[i]], left = true, left-int(claims[order[i]].cost)
		}
		s := newShare(claims, budget)
		for i, c := range claims {
			if s.grants(c) != want[i] {
				t.Fatalf("of %v with a budget of %d, claim %d is granted: %v", claims, budget, i, !want[i])
			}
		}
	}
}

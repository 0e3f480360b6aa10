package cli

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sametick/sametick/server"
)

// tickTimes are what the rooms' ticks took since the last report.
type tickTimes struct {
	mu     sync.Mutex
	took   []time.Duration
	budget time.Duration // the shortest
}

type ticksLine struct {
	Event     string  `json:"event"`
	TickP99Ms float64 `json:"tickP99Ms"`
	BudgetMs  float64 `json:"budgetMs"`
	Ticks     int     `json:"ticks"`
	Rooms     int     `json:"rooms"`
	Players   int     `json:"players"`
}

func (l ticksLine) String() string {
	return fmt.Sprintf("Tick p99: %.2f ms of %.1f ms (%.0f%%). Rooms: %d. Players: %d.", l.TickP99Ms, l.BudgetMs, 100*l.TickP99Ms/l.BudgetMs, l.Rooms, l.Players)
}

func (t *tickTimes) add(tick server.Tick) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.took) == 0 || tick.Budget < t.budget {
		t.budget = tick.Budget
	}
	t.took = append(t.took, tick.Took)
}

func (t *tickTimes) take() (took []time.Duration, budget time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	took, t.took = t.took, nil
	return took, t.budget
}

func (t *tickTimes) report(stats server.Stats) (line ticksLine, ticked bool) {
	took, budget := t.take()
	if len(took) == 0 {
		return line, false
	}
	slices.Sort(took)
	return ticksLine{"report", milliseconds(took[len(took)*99/100]), milliseconds(budget), len(took), stats.Rooms, stats.Players}, true
}

package server

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

func TestALittleLatenessIsMadeUpAndALotIsSkipped(t *testing.T) {
	const ms, due, period = time.Millisecond, time.Second, 20 * time.Millisecond
	for late, want := range map[time.Duration]time.Duration{
		0: 1020 * ms, 7 * ms: 1020 * ms, 100 * ms: 1020 * ms,
		101 * ms: 1120 * ms, time.Minute + 7*ms: 61020 * ms, time.Hour: 3601020 * ms,
	} {
		if got := nextDue(due, period, due+late); got != want {
			t.Errorf("after a tick %v late the next is due at %v, want %v", late, got, want)
		}
	}
}

type counter struct {
	config room.Config
	Steps  *atomic.Int64 `json:"-"`
}

func (c *counter) Config() room.Config { return c.config }
func (c *counter) Step(*room.Ctx)      { c.Steps.Add(1) }

// counting opens rooms in virtual time, and counts the steps of them all.
func counting(t *testing.T, config room.Config, rooms int) (*Server, *atomic.Int64) {
	steps := new(atomic.Int64)
	game := Game{Name: "count", New: func() room.Game { return &counter{config, steps} }}
	s, err := New(Options{Games: []Game{game}, Portable: true, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	for i := range rooms {
		if refusal := s.join(httptest.NewRequest(http.MethodPost, "/join", nil), &seats.Request{Protocol: netcode.Protocol, Key: string(rune('a' + i))}).Refusal; refusal != nil {
			t.Fatal(refusal)
		}
	}
	return s, steps
}

func TestALoopThatSleptWakesToNoBurstOfTicks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, steps := counting(t, room.Config{TickHz: 50}, 1)
		time.Sleep(1010 * time.Millisecond)
		s.loops[0].post(func() { time.Sleep(5 * time.Second) })
		// The 50 ticks of the second before, one on waking, and the 50 of the second after.
		if time.Sleep(6 * time.Second); steps.Load() != 101 {
			t.Errorf("the room had %d ticks, want 101", steps.Load())
		}
		if late := s.Stats().TickLateP99; late > 5*time.Second {
			t.Errorf("ticks were %v late, after a sleep of 5s", late)
		}
	})
}

func TestRoomsShareAPhaseUntilItIsFullAndEachKeepsItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, steps := counting(t, room.Config{TickHz: 50, MaxPlayers: 100}, 9)
		phases := func() int {
			s.mu.Lock()
			defer s.mu.Unlock()
			return len(s.phases)
		}
		time.Sleep(time.Second + time.Microsecond)
		before := steps.Load()
		if time.Sleep(time.Second); steps.Load()-before != 9*50 || phases() != 5 {
			t.Errorf("nine rooms had %d ticks in a second, in %d phases; want 450 in 5", steps.Load()-before, phases())
		}
		if time.Sleep(time.Minute); phases() != 0 {
			t.Errorf("%d phases outlived their rooms", phases())
		}
	})
}

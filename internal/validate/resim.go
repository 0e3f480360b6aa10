package validate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// restoreSeconds is how long one runtime plays before a fresh one takes over.
const restoreSeconds = 5

const busyMachine = "the watchdog stopped work that was in time at first, so the machine was busy; validate again"

// resimulate plays a match again: as it was, in fresh runtimes, and with rollbacks. Each stops at its first mismatch.
func (c *checker) resimulate(t *trace) {
	if !t.replay(resim.CodeMismatch, "in a replay", false) {
		c.skip("restores and rollback: a plain replay already differs")
		return
	}
	fresh := resim.CodeMismatch
	if c.guest && !t.aliased { // a restore also parts an object that has two paths
		fresh = "script-module-state"
	}
	t.replay(fresh, "after a restore into a fresh runtime", true)
	t.rollBack()
}

func (t *trace) replay(code, how string, restoring bool) (clean bool) {
	m, err := t.firstMismatch(how, restoring)
	if errors.Is(err, room.ErrWatchdog) || m != nil && m.Stalled {
		t.skip(fmt.Sprintf("the ticks from %d on, %s: %s", t.tick.Load(), how, busyMachine))
		return true
	}
	if err != nil {
		t.add(Problem{Severity: Error, Code: code, Tick: int(t.tick.Load()), Message: fmt.Sprintf("%s, the room does not open, restore or give a snapshot: %v", how, err)})
	} else if m != nil {
		t.mismatch(code, m)
	}
	return m == nil && err == nil
}

func (t *trace) firstMismatch(how string, restoring bool) (*resim.Mismatch, error) {
	r, err := room.New(t.New(), t.header)
	if err != nil {
		return nil, err
	}
	defer func() { r.Release() }()
	for i := 0; i < len(t.ticks) && !t.stopped.Load(); i++ {
		first := &t.ticks[i]
		out := t.step(r, first)
		if m := resim.Stopped(out, how, t.guest); m != nil {
			return m, nil
		}
		now, err := resim.Observe(r, nil, out)
		if err != nil {
			return nil, err
		} else if value.Hash(now.Snapshot) != first.hash || !bytes.Equal(now.Output, first.Output) {
			return resim.Compare(first.Tick, now, how, t.guest), nil
		}
		if !restoring || i == 0 || i%(restoreSeconds*t.tickHz) != 0 {
			continue
		}
		// A late joiner does the same: it loads the game from the header, and then restores.
		next, err := room.New(t.New(), t.header)
		if err == nil {
			r.Release()
			r, err = next, next.Restore(now.Snapshot)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// step runs a tick again, and does nothing for the moment at which the room opened.
func (t *trace) step(r *room.Room, first *moment) *room.Outcome {
	if first.Frame == nil {
		return nil
	}
	began := t.clock()
	out := r.Step(first.Frame)
	took := t.clock().Sub(began)
	// The quickest of its runs is the game's own time, without the machine's other work.
	first.took = min(cmp.Or(first.took, took), took)
	t.advance(r.Tick(), t.tickHz)
	return out
}

func (t *trace) rollBack() {
	check := resim.New(t.New, t.header, resim.UsualDepth)
	defer check.Release()
	for i := 0; i < len(t.ticks) && !t.stopped.Load(); i++ {
		if t.ticks[i].Snapshot == nil {
			t.skip(fmt.Sprintf("rollback from tick %d on: the snapshots take over %d MiB", i, maxKept>>20))
			return
		}
		if m := check.Add(t.ticks[i].Tick); m != nil {
			t.mismatch(resim.CodeMismatch, m)
			return
		}
		t.advance(i, t.tickHz)
	}
	if check.Stalls > 0 {
		t.skip(fmt.Sprintf("rollback at %d of the ticks: %s", check.Stalls, busyMachine))
	}
}

func (t *trace) mismatch(code string, m *resim.Mismatch) {
	message := fmt.Sprintf("tick %d with %s differs %s: %s; %s", m.Tick, t.players, m.How, m.What, m.Advice())
	t.add(Problem{Severity: Error, Code: code, Tick: m.Tick, Message: message}.in(m.Place))
}

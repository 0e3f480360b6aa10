package validate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/room"
)

const (
	// depth is how many ticks a rollback runs again at about 100 ms.
	depth = 8
	// restoreSeconds is how long one runtime plays before a fresh one takes over.
	restoreSeconds = 5
)

// pass is one playing of a trace's recording, which stops at its first mismatch.
type pass struct {
	*trace
	*recording.Replay
	code, how, advice string
	last              moment
	failed            bool
}

// resimulate plays a match again: as it was, with each stretch rolled back, and in fresh runtimes.
func (c *checker) resimulate(t *trace) {
	t.writer.End()
	rec, err := recording.Parse(t.writer.Take())
	if err != nil {
		panic(err) // it has just been written
	}
	outside := "keep all that changes in the game's struct: no package variable, scratch field, clock, map order or unseeded random number"
	fresh := "resim-mismatch"
	if c.guest {
		outside, fresh = "a hook changes something at module level; keep it in ctx.state", "script-module-state"
	}
	outside += ", and keep each object in one place"
	if !(&pass{trace: t, code: "resim-mismatch", how: "in a replay", advice: outside}).run(rec, (*pass).straight) {
		c.skip("restores and rollback: a plain replay already differs")
		return
	}
	(&pass{trace: t, code: fresh, how: "after a restore into a fresh runtime", advice: outside}).run(rec, (*pass).restoring)
	(&pass{trace: t, code: "resim-mismatch", how: "in a second replay", advice: outside}).run(rec, (*pass).rollingBack)
}

func (p *pass) run(rec *recording.Recording, play func(*pass) error) (agreed bool) {
	var err error
	if p.Replay, err = rec.Play(p.New); err == nil {
		defer p.Release()
		if p.compare(&room.Outcome{}) {
			err = play(p)
		}
	}
	if err != nil {
		p.fail(Problem{Message: fmt.Sprintf("%s, the room does not open or restore: %v", p.how, err)})
	}
	return !p.failed
}

// step returns false at the end, and at a mismatch.
func (p *pass) step(again bool) bool {
	if p.Room.Tick()+1 >= len(p.ticks) || p.stopped.Load() {
		return false
	}
	began := p.clock()
	out := p.Step()
	took := p.clock().Sub(began)
	if out == nil {
		return false
	}
	if again {
		p.beat(p.Room)
	} else {
		p.advance(p.Room)
	}
	// The quickest of its runs is the game's own time, without the machine's other work.
	first := &p.ticks[out.Tick]
	first.took = min(cmp.Or(first.took, took), took)
	return p.compare(out)
}

func (p *pass) straight() error {
	for p.step(false) {
	}
	return nil
}

func (p *pass) restoring() error {
	for p.step(false) {
		if p.Room.Tick()%(restoreSeconds*p.tickHz) != 0 {
			continue
		}
		if err := p.Reopen(); err != nil {
			return err
		}
		if err := p.Restore(p.last.snapshot); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) rollingBack() error {
	for how := p.how; ; p.how = how {
		from := p.last.snapshot
		for range depth {
			if !p.step(false) {
				return nil
			}
		}
		if err := p.Restore(from); err != nil {
			return err
		}
		p.how = fmt.Sprintf("when %d ticks are rolled back and run again", depth)
		for range depth {
			if !p.step(true) {
				return nil
			}
		}
	}
}

func (p *pass) compare(out *room.Outcome) (same bool) {
	first := p.ticks[p.Room.Tick()]
	now, err := observe(p.Room, out)
	switch p.last = now; {
	case err != nil:
		p.fail(Problem{Message: fmt.Sprintf("%s, %v", p.how, err)})
	case now.hash != first.hash:
		p.differ(first.snapshot, now.snapshot)
	case !bytes.Equal(now.output, first.output):
		none, _ := outputOf(&room.Outcome{}) // it is plain
		p.differ(orElse(first.output, none), orElse(now.output, none))
	}
	return !p.failed
}

func orElse(a, b []byte) []byte {
	if a == nil {
		return b
	}
	return a
}

func (p *pass) differ(first, second []byte) {
	problem, what := Problem{}, "the state is not the same"
	if differences, _ := room.Diff(first, second); len(differences) > 0 { // the first may not have been kept
		// An entity's field says more than the random stream or the rewind history that follow from it.
		d := differences[max(0, slices.IndexFunc(differences, func(d room.Difference) bool {
			return !strings.HasPrefix(d.Path, "room.") || strings.HasPrefix(d.Path, "room.entities[")
		}))]
		problem.Entity, problem.Field = locate(d.Path, p.guest)
		name := problem.Field
		if problem.Entity != "" {
			name = strings.TrimSpace(fmt.Sprintf("entity %q %s", problem.Entity, name))
		}
		what = fmt.Sprintf("%s was %s, and is now %s", name, d.A, d.B)
	}
	problem.Message = fmt.Sprintf("tick %d with %s differs %s: %s; %s", p.Room.Tick(), p.players, p.how, what, p.advice)
	p.fail(problem)
}

func (p *pass) fail(problem Problem) {
	if p.Replay != nil {
		problem.Tick = p.Room.Tick()
	}
	problem.Severity, problem.Code, p.failed = Error, p.code, true
	p.add(problem)
}

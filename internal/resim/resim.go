// Package resim runs a match's ticks again from their snapshots, as a rollback does,
// and names the first that comes out differently. It uses a second copy of the game,
// so the match itself is only read. validate, roomtest and dev all stand on it.
package resim

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

const (
	// UsualDepth is how many ticks a rollback runs again at about 100 ms.
	UsualDepth = 8
	// MaxDepth is more than any client predicts.
	MaxDepth = 128
)

// CheckDepth refuses a depth that is out of range.
func CheckDepth(depth int) error {
	if depth < 1 || depth > MaxDepth {
		return fmt.Errorf("depth is %d; it must be from 1 to %d ticks", depth, MaxDepth)
	}
	return nil
}

// Check follows one match.
type Check struct {
	// Runs counts the ticks that it has run again and compared.
	Runs int
	// Stalls counts the ticks that went unchecked because the watchdog stopped its copy of the game.
	Stalls int

	newGame func() room.Game
	header  room.Header
	depth   int
	room    *room.Room // nil until the first tick
	game    room.Game
	guest   bool
	window  []Tick // the last depth ticks, after the one that they start from
}

// New returns a check that goes back so many ticks. The caller must release it.
func New(newGame func() room.Game, header room.Header, depth int) *Check {
	return &Check{newGame: newGame, header: header, depth: depth}
}

// Release frees its copy of the game.
func (c *Check) Release() {
	if c.room != nil {
		c.room.Release()
	}
	c.room, c.window = nil, nil
}

// Add runs a tick of the match, then goes back and runs it again with those before it.
// It may start at any tick, and starts afresh after a gap or a stall.
func (c *Check) Add(t Tick) *Mismatch {
	m := c.add(t)
	if m == nil || !m.Stalled {
		return m
	}
	c.Stalls++
	c.Release()
	return nil
}

func (c *Check) add(t Tick) *Mismatch {
	if len(c.window) == 0 || t.Number != c.window[len(c.window)-1].Number+1 {
		c.window = []Tick{t}
		return c.restore()
	}
	c.window = append(slices.Delete(c.window, 0, max(0, len(c.window)-c.depth)), t)
	// So that even the newest tick runs a second time.
	if m := Stopped(c.room.Step(t.Frame), "in a second copy of the game", c.guest); m != nil {
		return m
	}
	how := fmt.Sprintf("when %d ticks are rolled back and run again", len(c.window)-1)
	if len(c.window) == 2 {
		how = "when it is rolled back and run again"
	}
	thorough := t.Number%c.depth == 0
	if thorough && c.room.Config().Sync == room.Rollback {
		if m := c.restore(); m != nil {
			return m
		}
		c.guess(c.window[1:])
		how += ", after wrong guesses"
	}
	m := c.rerun(how, thorough)
	if m != nil && !thorough && m.Tick > c.window[1].Number {
		if closer := c.rerun(how, true); closer != nil && !closer.Stalled && closer.Tick < m.Tick {
			return closer
		}
	}
	return m
}

// rerun compares each tick's events. A snapshot costs several steps, so unless it is
// thorough it compares the state only at its two ends, where each tick gets its turn.
func (c *Check) rerun(how string, thorough bool) *Mismatch {
	m, again := c.restore(), c.window[1:]
	for i := 0; m == nil && i < len(again); i++ {
		m = c.step(again[i], how, thorough || i == 0 || i == len(again)-1)
	}
	return m
}

// restore goes to the window's start. A new copy opens as a late joiner's does: from the header, and then the snapshot.
func (c *Check) restore() *Mismatch {
	var err error
	if c.room == nil {
		c.game = c.newGame()
		_, c.guest = c.game.(backstage.Guest)
		if clocked, ok := c.game.(interface{ SkewClock() }); ok {
			clocked.SkewClock()
		}
		c.room, err = room.New(c.game, c.header)
	}
	if err == nil {
		err = c.room.Restore(c.window[0].Snapshot)
	}
	if err != nil {
		return &Mismatch{
			Tick: c.window[0].Number, How: "in a second copy of the game", What: "the room does not open or restore: " + err.Error(),
			Stalled: errors.Is(err, room.ErrWatchdog), guest: c.guest,
		}
	}
	return nil
}

func (c *Check) step(first Tick, how string, withState bool) *Mismatch {
	c.Runs++
	out := c.room.Step(first.Frame)
	if m := Stopped(out, how, c.guest); m != nil {
		return m
	}
	if !withState {
		if output, err := outputOf(out); err == nil && bytes.Equal(output, first.Output) {
			return nil
		}
	}
	second, err := Observe(c.room, nil, out)
	if err != nil {
		unplain := Explain(err, c.game)
		return &Mismatch{Tick: first.Number, Place: unplain.Place, How: how, What: unplain.Message, guest: c.guest}
	}
	if bytes.Equal(first.Snapshot, second.Snapshot) && bytes.Equal(first.Output, second.Output) {
		return nil
	}
	return Compare(first, second, how, c.guest)
}

// Stopped names what closed a room in a tick that had first run well, and is otherwise nil.
// The half-run state would point at an innocent field.
func Stopped(out *room.Outcome, how string, guest bool) *Mismatch {
	if out == nil || !out.Faulted || len(out.Faults) == 0 {
		return nil
	}
	last := out.Faults[len(out.Faults)-1]
	return &Mismatch{Tick: out.Tick, How: how, What: "the second run was stopped: " + last.Message, Stalled: errors.Is(last, room.ErrWatchdog), guest: guest}
}

// guess runs the ticks as predicted ones, on inputs that nobody gave, and without what a client cannot foresee.
func (c *Check) guess(ticks []Tick) {
	const usualButtons = 0xff
	for _, t := range ticks {
		frame := room.Frame{Predicted: true}
		for _, turn := range t.Frame.Turns {
			wrong := room.Turn{Player: turn.Player, Away: turn.Away}
			for _, in := range turn.Inputs {
				in.MoveX, in.MoveY, in.Yaw, in.Buttons = -in.MoveY, in.MoveX, -in.Yaw, in.Buttons^usualButtons
				wrong.Inputs = append(wrong.Inputs, in)
			}
			frame.Turns = append(frame.Turns, wrong)
		}
		if c.room.Step(&frame).Faulted { // a script may have been stopped for good
			c.room.Release()
			c.room = nil
			return
		}
	}
}

package crowd

import (
	"cmp"
	"fmt"
	"time"

	"github.com/sametick/sametick/client"
)

// Tally is a crowd's totals at one moment.
type Tally struct {
	at      time.Time
	players int
	// cutOff are those whose connection is down, or whose seat has ended.
	cutOff                  int
	reconnects, corrections int
	frames, inputs          int
	states, events          int
	bytesDown, bytesUp      int64
	// FirstEnding is why a player lost their seat, if any did.
	FirstEnding error
}

// Tally counts between two frames of each player.
func (c *Crowd) Tally() (t Tally) {
	c.each(func(session *client.Session) {
		counted := session.Telemetry()
		t.players++
		if session.Status() != client.Connected {
			t.cutOff++
			t.FirstEnding = cmp.Or(t.FirstEnding, session.Err())
		}
		t.reconnects += counted.Reconnects
		t.corrections += counted.Corrections
		t.frames += counted.Frames
		t.inputs += counted.InputsApplied
		t.states += counted.States
		t.events += counted.Events
		t.bytesDown += counted.BytesDown
		t.bytesUp += counted.BytesUp
	})
	t.at = time.Now()
	return t
}

// Report is what happened between two tallies.
type Report struct {
	Event       string  `json:"event"`
	Players     int     `json:"players"`
	Seconds     float64 `json:"seconds"`
	Disconnects int     `json:"disconnects"`
	Corrections int     `json:"corrections"`
	Frames      float64 `json:"framesPerPlayerSecond"`
	Inputs      float64 `json:"inputsPerPlayerSecond"`
	States      float64 `json:"statesPerPlayerSecond"`
	Events      float64 `json:"eventsPerPlayerSecond"`
	BytesDown   float64 `json:"downBytesPerPlayerSecond"`
	BytesUp     float64 `json:"upBytesPerPlayerSecond"`
}

// Since reports the time from an earlier tally to this one.
func (after Tally) Since(before Tally) Report {
	seconds := after.at.Sub(before.at).Seconds()
	rate := func(count int64) float64 {
		if seconds == 0 { // a clock may be coarser than a short duration
			return 0
		}
		return float64(count) / seconds / float64(after.players)
	}
	return Report{
		Event: "report", Players: after.players, Seconds: seconds,
		Disconnects: after.reconnects - before.reconnects + after.cutOff,
		Corrections: after.corrections - before.corrections,
		Frames:      rate(int64(after.frames - before.frames)),
		Inputs:      rate(int64(after.inputs - before.inputs)),
		States:      rate(int64(after.states - before.states)),
		Events:      rate(int64(after.events - before.events)),
		BytesDown:   rate(after.bytesDown - before.bytesDown),
		BytesUp:     rate(after.bytesUp - before.bytesUp),
	}
}

func (r Report) String() string {
	return fmt.Sprintf(`
%d players for %.1f s
  disconnects          %8d
  corrections          %8d
For each player and second
  frames               %8.1f
  inputs acknowledged  %8.1f
  states               %8.1f
  events               %8.1f
  bytes down           %8.0f
  bytes up             %8.0f`,
		r.Players, r.Seconds, r.Disconnects, r.Corrections, r.Frames, r.Inputs, r.States, r.Events, r.BytesDown, r.BytesUp)
}

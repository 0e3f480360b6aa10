package validate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// maxKept bounds a match's snapshots. Past it, a mismatch is named by its tick alone.
const maxKept = 256 << 20

// trace is a match as it was first played.
type trace struct {
	*checker
	game    room.Game
	players string // who played, for messages
	tickHz  int
	header  room.Header

	ticks        []moment // by tick
	kept         int      // bytes
	census       []map[string]int
	closed       bool
	unrestorable bool
	aliased      bool
}

// moment is what a tick left behind.
type moment struct {
	resim.Tick
	hash uint64 // of its snapshot, which may not have been kept
	took time.Duration
}

func (t *trace) Opened(r *room.Room, header room.Header) {
	t.tickHz, t.header = r.Config().TickHz, header
	t.note(r, nil, &room.Outcome{})
}

func (t *trace) Stepped(r *room.Room, frame *room.Frame, out *room.Outcome) {
	t.closed = out.Closed
	t.advance(r.Tick(), t.tickHz)
	t.noteHooks(frame, out)
	for _, fault := range out.Faults {
		t.add(t.judge(fault, frame))
	}
	if !out.Faulted { // a script that has been stopped has no state to read
		t.note(r, frame, out)
	}
}

func (t *trace) note(r *room.Room, frame *room.Frame, out *room.Outcome) {
	tick, err := resim.Observe(r, frame, out)
	if err != nil && !t.unrestorable {
		t.unrestorable = true
		t.add(stateProblem(resim.Explain(err, t.game), resim.CodeNotPlain, r.Tick()))
	}
	now := moment{Tick: tick, hash: value.Hash(tick.Snapshot)}
	if t.kept += len(now.Snapshot); t.kept > maxKept {
		now.Snapshot = nil
	}
	t.ticks = append(t.ticks, now)
	if !t.unrestorable && !t.aliased {
		t.checkAliases(r.Tick())
	}
	if r.Tick()%t.tickHz == 0 && !out.Closed {
		counts := map[string]int{}
		for _, e := range r.Entities() {
			counts[e.Kind]++
		}
		t.census = append(t.census, counts)
	}
}

// judge makes a warning of a fault that only a nonsense command caused. The engine holds that against its sender.
func (t *trace) judge(fault room.Fault, frame *room.Frame) Problem {
	p := faultProblem(fault)
	if strings.EqualFold(fault.Hook, "OnCommand") && slices.ContainsFunc(frame.Turns, func(turn room.Turn) bool {
		return turn.Player == fault.Player && len(turn.Commands) == 1 && turn.Commands[0].Name == junkName
	}) {
		p.Severity, p.Code = Warning, "command-fault"
		p.Message += fmt.Sprintf("; the command was %q, and a client can send any name and data", junkName)
	}
	return p
}

func (t *trace) noteHooks(frame *room.Frame, out *room.Outcome) {
	refused := func(id string) bool {
		return slices.ContainsFunc(out.Leaves, func(l room.Leave) bool { return l.Player == id && l.Reason == room.Refused })
	}
	ran := func(hook string, did bool) { t.ran[hook] = t.ran[hook] || did }
	ran("OnAdmit", len(frame.Joins) > 0)
	ran("OnJoin", slices.ContainsFunc(frame.Joins, func(j room.Join) bool { return !j.Spectator && !refused(j.ID) }))
	ran("OnLeave", slices.ContainsFunc(out.Leaves, func(l room.Leave) bool { return l.Reason != room.Refused }))
	ran("OnMessage", len(frame.Messages) > 0)
	ran("OnClose", out.Closed)
	for _, turn := range frame.Turns {
		ran("OnInput", len(turn.Inputs) > 0 && !refused(turn.Player))
		ran("OnCommand", len(turn.Commands) > 0 && !refused(turn.Player))
	}
}

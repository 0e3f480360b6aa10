package validate

import (
	"fmt"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/recording"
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
	writer  *recording.Writer

	ticks        []moment // by tick
	kept         int      // bytes
	census       []map[string]int
	closed       bool
	unrestorable bool
}

// moment is what a tick left behind.
type moment struct {
	hash     uint64
	snapshot []byte
	output   []byte // its events and reports
	took     time.Duration
}

func (t *trace) Opened(r *room.Room, header room.Header) {
	t.tickHz = r.Config().TickHz
	t.writer, _ = recording.NewWriter(recording.Game{}, header, r.Config(), time.Time{}) // only a time could fail it
	t.note(r, &room.Outcome{})
}

func (t *trace) Stepped(r *room.Room, frame *room.Frame, out *room.Outcome) {
	if err := t.writer.Frame(frame); err != nil {
		panic(err) // neither the fuzzer nor a host makes such a frame
	}
	t.closed = out.Closed
	t.advance(r)
	t.noteHooks(frame, out)
	for _, fault := range out.Faults {
		t.add(t.judge(fault, frame))
	}
	if !out.Faulted { // a script that has been stopped has no state to read
		t.note(r, out)
	}
}

func (t *trace) note(r *room.Room, out *room.Outcome) {
	now, err := observe(r, out)
	if err != nil {
		t.unrestorable = true
		t.add(stateProblem(err, "state-not-plain", r.Tick(), t.guest))
	}
	if t.kept += len(now.snapshot); t.kept > maxKept {
		now.snapshot = nil
	}
	t.ticks = append(t.ticks, now)
	if !t.unrestorable {
		t.checkAliases(t.game, r.Tick())
	}
	if r.Tick()%t.tickHz == 0 && !out.Closed {
		counts := map[string]int{}
		for _, e := range r.Entities() {
			counts[e.Kind]++
		}
		t.census = append(t.census, counts)
	}
}

func observe(r *room.Room, out *room.Outcome) (m moment, err error) {
	if m.snapshot, err = r.Snapshot(); err != nil {
		return m, err
	}
	m.hash = value.Hash(m.snapshot)
	if len(out.Events)+len(out.Reports) > 0 {
		m.output, err = outputOf(out)
	}
	return m, err
}

// outputOf has the shape of a snapshot, so that the same diff names its parts.
func outputOf(out *room.Outcome) ([]byte, error) {
	type told struct {
		Name string
		Data room.Data
		To   []string
	}
	var lists struct{ Events, Reports []told }
	for _, e := range out.Events {
		lists.Events = append(lists.Events, told{e.Type, e.Data, e.To})
	}
	for _, report := range out.Reports {
		lists.Reports = append(lists.Reports, told{report.Name, report.Data, nil})
	}
	if encoded, err := room.DataOf(lists); err == nil {
		return encoded, nil
	}
	// Data that is nested as deep as it may be has no room for the lists, and stays bytes.
	return (&value.Encoder{State: true}).Append(nil, lists)
}

// judge makes a warning of a fault that only a nonsense command caused. The engine holds that against its sender.
func (t *trace) judge(fault room.Fault, frame *room.Frame) Problem {
	p := faultProblem(fault)
	if fault.Hook == "OnCommand" && slices.ContainsFunc(frame.Turns, func(turn room.Turn) bool {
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

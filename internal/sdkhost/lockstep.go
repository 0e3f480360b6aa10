package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport/netsim"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

type options struct {
	seed     uint64
	age      int
	lossless bool
	game     string
	module   string
	sync     string
	given    room.Data
}

// turn is a line of input: what the clients did since the last tick. A server
// reads and writes only at its ticks, so one exchange a tick loses nothing.
// Times on both lines are milliseconds.
type turn struct {
	Network struct{ Latency, Jitter, Loss, Duplicate, Reorder, Bandwidth float64 }
	Joins   []seats.Request
	Dials   []struct {
		Pipe   int
		Ticket string
	}
	Sent []passage
	// Messages are the names of those for the game.
	Messages []string
	// Look asks for the room's entities, and its shared and private data.
	Look bool
}

// reply is a line of output: a tick, and what reaches the clients before the next.
type reply struct {
	Tick     int                  `json:"tick"`
	NextAt   float64              `json:"nextAt"`
	Answers  []any                `json:"answers"` // a grant or a refusal for each join
	Admitted []bool               `json:"admitted"`
	Arrived  []passage            `json:"arrived"`
	Entities []room.EntityState   `json:"entities"`
	Shared   room.Data            `json:"shared"`
	Private  map[string]room.Data `json:"private"`
	// BadPackets counts what the clients sent that could not be read.
	BadPackets int `json:"badPackets"`
	// Record is there in each tick under rollback.
	Record *record `json:"record,omitempty"`
	// Code is a module's, in the first reply.
	Code string `json:"code,omitempty"`
}

// passage is a packet at a client's end of a pipe, or without one, the pipe's close.
type passage struct {
	At     float64 `json:"at"`
	Pipe   int     `json:"pipe"`
	Packet []byte  `json:"packet"`
}

type seat = seats.Seat[struct{}]

// lockstep is one match in virtual time.
type lockstep struct {
	options options
	random  *rand.Rand
	now     time.Duration
	period  time.Duration
	network netsim.Conditions
	match   *match.Match[*seat]
	seats   *seats.Table[struct{}]
	pipes   []*pipe
	code    string // until it has been told
}

func (l *lockstep) Now() time.Duration                   { return l.now }
func (l *lockstep) Released(s *seat, why *seats.Refusal) { l.seats.Release(l.now, s, why) }

func (l *lockstep) Left(s *seat, _, _ string, _ netcode.Diagnostics) { l.seats.Vacate(s) }

func duration(ms float64) time.Duration    { return time.Duration(ms * float64(time.Millisecond)) }
func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func runLockstep(o options, in io.Reader, out io.Writer) error {
	l, err := newLockstep(o)
	for turns, replies := json.NewDecoder(in), json.NewEncoder(out); err == nil; {
		var t turn
		var r reply
		if err = turns.Decode(&t); errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			r, err = l.play(&t)
		}
		if err == nil {
			err = replies.Encode(r)
		}
	}
	return err
}

func newLockstep(o options) (l *lockstep, err error) {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], o.seed)
	source := rand.NewChaCha8(key)
	l = &lockstep{options: o, random: rand.New(source), seats: seats.NewTable[struct{}](source)}
	offered, err := o.offered()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(offered, func(g server.Game) bool { return g.Name == o.game })
	if i < 0 {
		return nil, fmt.Errorf("unknown game %q", o.game)
	}
	header := room.Header{ID: o.game, Code: "RANGE7", Seed: o.seed, Options: o.given, Sync: room.Sync(o.sync)}
	if l.match, err = match.New[*seat](l, offered[i].New(), header, o.age); err != nil {
		return nil, err
	}
	if offered[i].Code != nil {
		l.code = offered[i].Code()
		l.match.Script = fmt.Sprintf("%x", sha256.Sum256([]byte(l.code)))
	}
	l.period = time.Second / time.Duration(l.match.Config().TickHz)
	if o.age == 0 {
		return l, nil
	}
	return l, setTick(l.match.Room(), o.age)
}

// setTick ages a room by way of its snapshot, since stepping to 2^32 would take hours.
func setTick(r *room.Room, tick int) error {
	var saved struct{ Room, State map[string]any }
	snapshot, err := r.Snapshot()
	if err == nil {
		err = room.Data(snapshot).Decode(&saved)
	}
	if err != nil {
		return err
	}
	saved.Room["tick"] = tick
	if snapshot, err = room.DataOf(saved); err != nil {
		return err
	}
	return r.Restore(snapshot)
}

func (l *lockstep) play(t *turn) (r reply, err error) {
	n := t.Network
	l.network = netsim.Conditions{Latency: duration(n.Latency), Jitter: duration(n.Jitter), Loss: n.Loss, Duplicate: n.Duplicate, Reorder: n.Reorder, Bandwidth: int(n.Bandwidth)}
	for i := range t.Joins {
		r.Answers = append(r.Answers, l.join(&t.Joins[i]))
	}
	for _, dial := range t.Dials {
		r.Admitted = append(r.Admitted, l.admit(dial.Pipe, dial.Ticket))
	}
	for _, name := range t.Messages {
		err = errors.Join(err, l.match.Message(room.Message{Name: name}))
	}
	r.Code, l.code = l.code, ""
	l.readPipes(t.Sent)
	if l.match.Begin(l.now) {
		l.match.Step()
		out := l.match.Finish(l.now)
		if l.match.Config().Sync == room.Rollback {
			r.Record = l.record(out)
		} else {
			for _, fault := range out.Faults {
				err = errors.Join(err, fault)
			}
		}
		if t.Look {
			r.look(l.match.Room(), out.Players)
		}
	} else {
		l.match.Idle(l.now)
	}
	r.Arrived = l.arrivals(l.now, l.now+l.period)
	l.now += l.period
	r.Tick, r.NextAt, r.BadPackets = l.match.Room().Tick(), milliseconds(l.now), l.match.BadPackets()
	if err != nil {
		return r, fmt.Errorf("the game failed: %w", err)
	}
	return r, nil
}

func (r *reply) look(at *room.Room, players []*room.Player) {
	r.Entities, r.Shared, r.Private = at.Entities(), at.Shared(), map[string]room.Data{}
	for _, p := range players {
		r.Private[p.ID] = at.Private(p)
	}
}

func (l *lockstep) join(request *seats.Request) any {
	var grant seats.Grant
	refusal := request.Check(netcode.Protocol)
	switch {
	case refusal != nil:
	case request.Resume != "":
		grant, refusal = l.seats.Resume(l.now, request)
	default:
		grant, refusal = l.seats.Reserve(l.now, struct{}{}, l.match.Terms(), request, request.Guest())
	}
	if refusal != nil {
		return refusal
	}
	grant.WebSocket = "connect"
	return grant
}

func (l *lockstep) admit(id int, text string) bool {
	ticket, err := seats.ParseTicket(text)
	claim, redeemed := l.seats.Redeem(l.now, ticket)
	if err != nil || !redeemed {
		return false
	}
	p := l.newPipe(id)
	if ok, fresh := l.seats.Open(claim); ok {
		p.receiver = l.match.Open(claim.Seat, claim.Seat.Join, p, match.Link{Fresh: fresh, Lossy: !l.options.lossless})
	} else {
		p.Close()
	}
	return true
}

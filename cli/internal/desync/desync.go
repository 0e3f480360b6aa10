// Package desync is the checks that `dev` runs on rooms in play, and their routes.
// docs/desyncs.md describes them.
package desync

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
)

const (
	// maxBacklog is how many ticks may wait for the check. Past it they go unchecked, so no room waits.
	maxBacklog = 256
	// maxWarnings bounds those that are kept for one version of the game.
	maxWarnings = 256
	// roomSilence is how long after its last tick a room counts as gone.
	roomSilence = 2 * time.Second
)

// Version is a game as dev read it at one time.
type Version struct {
	// Rules stands for its files. A finding is forgotten when they change.
	Rules string
	New   func() room.Game
	// Warnings are those of its loading.
	Warnings []check.Problem
}

// Checks are handed the rooms' ticks, and run them again on a goroutine of their own.
type Checks struct {
	playing func() Version
	log     func() *slog.Logger
	backlog chan observed
	session atomic.Pointer[resimSession] // the last that was asked for

	mu       sync.Mutex
	rooms    []*watchedRoom // that are stepping, the oldest first
	warnings []scriptWarning
}

// resimSession is the re-simulation check, from one request to the next.
type resimSession struct {
	on                     atomic.Bool
	depth                  int
	checked, runs, skipped atomic.Int64
	mismatch               atomic.Pointer[scriptWarning]
}

// scriptWarning is one finding, as the routes give it.
type scriptWarning struct {
	Event   string `json:"event"`
	Code    string `json:"code"`
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Room    string `json:"room,omitempty"`
	Tick    int    `json:"tick,omitempty"`
	resim.Place

	rules string // of the version that it is about
}

// observed is a tick on its way to the check.
type observed struct {
	resim.Tick
	room    *watchedRoom
	session *resimSession
}

// New takes functions that give the version which plays now, and the log.
func New(playing func() Version, log func() *slog.Logger) *Checks {
	d := &Checks{playing: playing, log: log, backlog: make(chan observed, maxBacklog)}
	d.session.Store(&resimSession{depth: 1})
	return d
}

// watchedRoom follows one room, where its game runs.
type watchedRoom struct {
	checks  *Checks
	version Version
	game    room.Game
	header  room.Header
	// asks has the room answer with its next snapshot.
	asks    chan chan<- snapshotOrError
	stepped time.Time // under the lock of the checks

	encoder value.Encoder
	scratch []byte
	unplain bool // the state has no snapshot, and that has been said
	aliased bool // likewise, of an object with two paths
}

type snapshotOrError struct {
	resim.Tick
	err error
}

// NewRoom returns the state of a new room of that version, which is then followed.
func (d *Checks) NewRoom() room.Game {
	v := d.playing()
	w := &watchedRoom{checks: d, version: v, game: v.New(), asks: make(chan chan<- snapshotOrError), encoder: value.Encoder{State: true}}
	return match.Recorded{Game: w.game, Recorder: w}
}

func (w *watchedRoom) Opened(_ *room.Room, header room.Header) { w.header = header }

func (w *watchedRoom) Stepped(r *room.Room, frame *room.Frame, out *room.Outcome) {
	d := w.checks
	if d.heard(w, out.Closed); out.Faulted { // a script that has been stopped has no state to read
		return
	}
	select {
	case answer := <-w.asks:
		tick, err := resim.Observe(r, nil, nil)
		answer <- snapshotOrError{tick, err}
	default:
	}
	w.checkPlain(r)
	w.checkAliases(r)
	if session := d.session.Load(); session.on.Load() && !session.offer(d.backlog, w, r, frame, out) {
		session.skipped.Add(1)
	}
}

// checkPlain encodes the game's state alone, which costs far less than a snapshot.
func (w *watchedRoom) checkPlain(r *room.Room) {
	if w.unplain {
		return
	}
	var state any = w.game
	if guest, ok := w.game.(backstage.Guest); ok {
		state = guest.State()
	}
	if encoded, err := w.encoder.Append(w.scratch[:0], state); err == nil {
		w.scratch = encoded
	} else if _, err = r.Snapshot(); err != nil {
		u := resim.Explain(err, w.game)
		w.unplain = true
		w.checks.raise(w.warning(u.Code, r.Tick(), u.Place, fmt.Sprintf("at tick %d, %s", r.Tick(), u.Message)))
	}
}

// checkAliases looks once a second. Only under rollback does play depend on a restore.
func (w *watchedRoom) checkAliases(r *room.Room) {
	if config := r.Config(); w.unplain || w.aliased || config.Sync != room.Rollback || r.Tick()%config.TickHz != 0 {
		return
	}
	if alias, _ := resim.FindAlias(w.game); alias != nil {
		w.aliased = true
		w.checks.raise(w.warning(resim.CodeAlias, r.Tick(), alias.Place, fmt.Sprintf("at tick %d, %s", r.Tick(), alias.Message)))
	}
}

func (w *watchedRoom) warning(code string, tick int, place resim.Place, message string) scriptWarning {
	return scriptWarning{Event: warningEvent, Code: code, Message: message, Room: w.header.ID, Tick: tick, Place: place, rules: w.version.Rules}
}

func (s *resimSession) offer(backlog chan<- observed, w *watchedRoom, r *room.Room, frame *room.Frame, out *room.Outcome) (taken bool) {
	tick, err := resim.Observe(r, frame, out)
	if err != nil {
		return false
	}
	select {
	case backlog <- observed{tick, w, s}:
		return true
	default:
		return false
	}
}

// heard keeps the list of rooms. One that is aborted never says that it has closed.
func (d *Checks) heard(w *watchedRoom, closed bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.stepped = time.Now(); closed {
		w.stepped = time.Time{}
	}
	if !slices.Contains(d.rooms, w) {
		d.rooms = append(d.rooms, w)
	}
}

func (d *Checks) stepping() []*watchedRoom {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rooms = slices.DeleteFunc(d.rooms, func(w *watchedRoom) bool { return time.Since(w.stepped) > roomSilence })
	return slices.Clone(d.rooms)
}

// raise logs a finding and keeps it. A handle that every room stores is raised for the first.
func (d *Checks) raise(warning scriptWarning) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.warnings = slices.DeleteFunc(d.warnings, func(w scriptWarning) bool { return w.rules != d.playing().Rules })
	if warning.Code != resim.CodeMismatch && slices.ContainsFunc(d.warnings, func(w scriptWarning) bool { return w.Code == warning.Code && w.Place == warning.Place }) {
		return
	}
	d.warnings = append(d.warnings[max(0, len(d.warnings)+1-maxWarnings):], warning)
	d.log().Warn(warning.Message, "code", warning.Code, "room", warning.Room)
}

// Start runs the check until the context ends, and returns a wait for that.
func (d *Checks) Start(ctx context.Context) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		d.resimulate(ctx)
	}()
	return func() {
		select {
		case <-done:
		case <-time.After(roomSilence): // its copy of the game hangs, and Go cannot stop that
		}
	}
}

func (d *Checks) resimulate(ctx context.Context) {
	type key struct {
		room    *watchedRoom
		session *resimSession
	}
	checks := map[key]*resim.Check{}
	keepOnly := func(rooms []*watchedRoom) {
		for k, check := range checks {
			if !k.session.on.Load() || !slices.Contains(rooms, k.room) {
				check.Release()
				delete(checks, k)
			}
		}
	}
	defer keepOnly(nil)
	sweeps := time.NewTicker(roomSilence)
	defer sweeps.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweeps.C:
			keepOnly(d.stepping())
		case o := <-d.backlog:
			k := key{o.room, o.session}
			if !o.session.on.Load() {
				continue
			} else if checks[k] == nil {
				checks[k] = resim.New(o.room.version.New, o.room.header, o.session.depth)
			}
			d.check(checks[k], o)
		}
	}
}

// check ends the session at its first mismatch, since all that follows one is suspect.
func (d *Checks) check(check *resim.Check, o observed) {
	before, stalls := check.Runs, check.Stalls
	m := check.Add(o.Tick)
	o.session.skipped.Add(int64(check.Stalls - stalls))
	if ran := check.Runs - before; ran > 0 {
		o.session.checked.Add(1)
		o.session.runs.Add(int64(ran))
	}
	if m != nil {
		warning := o.room.warning(resim.CodeMismatch, m.Tick, m.Place, m.Error())
		d.raise(warning)
		o.session.on.Store(false)
		o.session.mismatch.Store(&warning)
	}
}

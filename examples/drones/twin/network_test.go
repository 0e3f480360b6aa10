//go:build !race

package twin_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/drones/twin"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func lag(roundTrip time.Duration) roomtest.Network {
	return roomtest.Network{Latency: roundTrip / 2, Jitter: 20 * time.Millisecond, Loss: 1}
}

func walk(s *client.Session, random func() float64) { wander(&s.Input, random) }

// tape is the server's frames.
type tape struct {
	header room.Header
	frames []*room.Frame
}

func (p *tape) Opened(_ *room.Room, header room.Header) { p.header = header }

func (p *tape) Stepped(r *room.Room, frame *room.Frame, out *room.Outcome) {
	tick, _ := resim.Observe(r, frame, out) // it copies the frame
	p.frames = append(p.frames, tick.Frame)
}

// watched is the game with one more behaviour, which notes each tick that it is shown.
func watched(ticks *[]int) func() room.Game {
	type ctx = behavior.Ctx[behavior.None, behavior.None]
	watcher := &behavior.Behavior[behavior.None, behavior.None]{Name: "watcher", ConfirmedOnly: true, Update: func(ctx *ctx, _ float64) {
		*ticks = append(*ticks, ctx.Time.Frame())
	}}
	return behavior.Must(behavior.DefineWith(func(options twin.Options) (behavior.Scene, error) {
		scene, err := twin.Scene(options)
		scene.Entities = append(scene.Entities, behavior.Spec{ID: "watcher", Behaviors: []behavior.Use{watcher}})
		return scene, err
	}))
}

// witness is a client, with each of its confirmed ticks and all that it heard.
type witness struct {
	*roomtest.Client
	frames          []int // that its ConfirmedOnly behaviour saw
	ticks           []int
	hashes          []string
	firstShared     room.Data
	played, settled map[string]int // by id
	confirmed       []string
}

var effectTypes = []string{behavior.AudioEvent, behavior.ParticlesEvent, behavior.SaveEvent}

func newWitness(t *testing.T, m *roomtest.Match, options client.Options) *witness {
	w := &witness{played: map[string]int{}, settled: map[string]int{}}
	options.NewGame = watched(&w.frames)
	c, err := m.Connect(options)
	if err != nil {
		t.Fatal(err)
	}
	w.Client, c.Bot = c, walk
	c.EachConfirmed(func(r *room.Room) {
		hash, _ := r.Hash()
		if w.ticks, w.hashes = append(w.ticks, r.Tick()), append(w.hashes, hash); w.firstShared == nil {
			w.firstShared = slices.Clone(r.Shared())
		}
	})
	for _, name := range effectTypes {
		c.On(name, func(e client.Event) { w.played[e.ID()]++ })
		c.OnUndo(name, func(e client.Event) { w.settled[e.ID()]++ })
		c.OnConfirmed(name, func(e client.Event) {
			w.settled[e.ID()]++
			w.confirmed = append(w.confirmed, fmt.Sprint(e.Tick, e.Type, string(e.Data)))
		})
	}
	return w
}

// serial is a run of the server's frames alone. Its lists are by tick, from 1.
type serial struct {
	frames []int
	hashes []string
	shared []room.Data
	events [][]room.Event
}

func (p *tape) replay(t *testing.T) *serial {
	s := &serial{}
	r, err := room.New(watched(&s.frames)(), p.header)
	if err != nil {
		t.Fatal(err)
	}
	for _, frame := range p.frames {
		events := slices.Clone(r.Step(frame).Events)
		for i := range events {
			events[i].Data, events[i].To = slices.Clone(events[i].Data), slices.Clone(events[i].To)
		}
		hash, _ := r.Hash()
		s.hashes, s.shared, s.events = append(s.hashes, hash), append(s.shared, slices.Clone(r.Shared())), append(s.events, events)
	}
	return s
}

func (s *serial) check(t *testing.T, w *witness, joined int) {
	last := w.ticks[len(w.ticks)-1]
	for i, tick := range w.ticks {
		if w.hashes[i] != s.hashes[tick-1] || tick != w.ticks[0]+i {
			t.Fatalf("%s differs at tick %d, or skipped one", w.ID(), tick)
		}
	}
	if len(w.frames) < len(w.ticks) || !slices.Equal(w.frames, s.frames[last-len(w.frames):last]) {
		t.Errorf("the ConfirmedOnly behaviour of %s saw the frames %v", w.ID(), w.frames)
	}
	var want []string
	for tick := joined; tick <= last; tick++ {
		for _, e := range s.events[tick-1] {
			if slices.Contains(effectTypes, e.Type) && (e.To == nil || slices.Contains(e.To, w.ID())) {
				want = append(want, fmt.Sprint(tick, e.Type, string(e.Data)))
			}
		}
	}
	if len(want) < 20 || !slices.Equal(w.confirmed, want) || len(w.settled) != len(w.played) {
		t.Errorf("%s had %d effects confirmed, and the serial run has %d", w.ID(), len(w.confirmed), len(want))
	}
	for id, times := range w.played {
		if times != 1 || w.settled[id] != 1 {
			t.Fatalf("%s played %s %d times, and had it confirmed or undone %d times", w.ID(), id, times, w.settled[id])
		}
	}
	if counts := w.Telemetry(); counts.Snapshots != 1 || counts.Rollbacks < 30 {
		t.Errorf("%s has %+v", w.ID(), counts)
	}
}

func TestFourClientsAgreeWithASerialRunThroughAJoinALeaveASpectatorAndARestart(t *testing.T) {
	for _, roundTrip := range []time.Duration{100 * time.Millisecond, 250 * time.Millisecond} {
		t.Run(roundTrip.String(), func(t *testing.T) {
			recording := &tape{}
			m := roomtest.New(t, match.Recorded{Game: watched(new([]int))(), Recorder: recording},
				roomtest.Options{Seed: uint64(roundTrip), Options: headerOf(30, 6).Options, Network: lag(roundTrip)})
			var all []*witness
			for range 3 {
				all = append(all, newWitness(t, m, client.Options{}))
			}
			until := func(what string) {
				m.RunUntil(20*time.Second, func() bool {
					text, _ := m.Room().Shared().MarshalJSON()
					return strings.Contains(string(text), what)
				})
			}
			until(`"phase":"play"`)
			m.Run(2 * time.Second)
			late := newWitness(t, m, client.Options{Name: "late"})
			all = append(all, late, newWitness(t, m, client.Options{Spectate: true}))
			m.Run(time.Second)
			all[1].Leave()
			until(`"phase":"results"`)
			if err := late.Send("rematch", nil); err != nil {
				t.Fatal(err)
			}
			until(`"phase":"countdown"`)
			m.Run(4 * time.Second)
			for _, w := range all {
				w.Leave()
			}
			m.Run(2 * time.Second)

			run, undone := recording.replay(t), 0
			for _, w := range all {
				run.check(t, w, 1+slices.IndexFunc(recording.frames, func(f *room.Frame) bool {
					return slices.ContainsFunc(f.Joins, func(j room.Join) bool { return j.ID == w.ID() })
				}))
				undone += len(w.played) - len(w.confirmed)
			}
			if undone == 0 {
				t.Error("no guess was wrong, so nothing was shown of undoing")
			}
			var hud behavior.Shared
			var scores [4]int
			if err := late.firstShared.Decode(&hud); err != nil || !bytes.Equal(late.firstShared, run.shared[late.ticks[0]-1]) {
				t.Fatalf("the late joiner's first HUD is not the serial run's: %v", err)
			}
			_ = hud.Data["scores"].Decode(&scores)
			row := hud.Screens["scores"].Root.Children[3]
			if *hud.HUD.Timer < 3 || *hud.HUD.Timer > 4 || hud.HUD.Objective != "Wreck the most drones" || scores == [4]int{} || !*row.Visible || row.Children[0].Text != "late" {
				t.Errorf("the late joiner first saw %v seconds, %q, %v and %+v", *hud.HUD.Timer, hud.HUD.Objective, scores, row)
			}
		})
	}
}

func TestTheTwinPassesTheResimulationCheckUnderAuthority(t *testing.T) {
	m := roomtest.New(t, twin.New(), roomtest.Options{Sync: room.Authority, Options: headerOf(10, 2).Options, Resim: roomtest.Resim{New: twin.New}})
	c := m.Join("Ada")
	shots := 0
	c.Bot = walk
	c.On(behavior.ParticlesEvent, func(client.Event) { shots++ })
	m.Run(5500 * time.Millisecond)
	var hud behavior.Shared
	if err := c.Shared().Decode(&hud); err != nil || !slices.Equal(hud.Stack, []string{"hud", "results"}) || shots == 0 {
		t.Errorf("it has the screens %v, after %d bursts: %v", hud.Stack, shots, err)
	}
}

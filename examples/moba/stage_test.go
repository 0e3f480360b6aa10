package moba_test

import (
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

const (
	ms     = time.Millisecond
	second = time.Second
	// moment is enough for a command and its answer, on a perfect network.
	moment = 250 * ms
)

type options = map[string]any

// staged is the real game, with a hand that can arrange things after each of its steps.
type staged struct {
	moba.Game
	AfterStep func(ctx *room.Ctx) `json:"-"`
}

func (s *staged) Step(ctx *room.Ctx) {
	if s.Game.Step(ctx); s.AfterStep != nil {
		s.AfterStep(ctx)
	}
}

type stage struct {
	*roomtest.Match
	game *staged
}

func open(t *testing.T, with roomtest.Options) stage {
	t.Helper()
	game := &staged{}
	with.Predict = moba.Prediction()
	return stage{roomtest.New(t, game, with), game}
}

func (s stage) runTo(phase moba.Phase, limit time.Duration) {
	s.RunUntil(limit, func() bool { return s.game.Shared.Phase == phase })
}

// duel is a round in play, with two heroes 5 apart, far from the towers and the minions' rows.
func duel(t *testing.T, network roomtest.Network) (s stage, blue, red *roomtest.Client) {
	t.Helper()
	s = open(t, roomtest.Options{Seed: 1, Network: network, Options: options{"countdown": 1}})
	blue, red = s.Join("blue"), s.Join("red")
	s.runTo(moba.Playing, 2*second)
	s.place(blue, -3, 11)
	s.place(red, 2, 11)
	return s, blue, red
}

// arrange changes the room once, and waits until every client draws that.
func (s stage) arrange(change func(ctx *room.Ctx)) {
	s.game.AfterStep = func(ctx *room.Ctx) {
		s.game.AfterStep = nil
		change(ctx)
	}
	s.Run(2 * moment)
}

func (s stage) place(c *roomtest.Client, x, y float32) {
	s.arrange(func(ctx *room.Ctx) {
		hero := ctx.Entities.Get(c.ID())
		hero.X, hero.Y = x, y
		hero.Epoch++
	})
}

func (s stage) setHP(id string, hp float32) {
	s.arrange(func(ctx *room.Ctx) { ctx.Entities.Get(id).HP = hp })
}

// truth is an entity as the server has it, or nil.
func (s stage) truth(id string) *room.EntityState { return find(s.Room().Entities(), id) }

func find(entities []client.Entity, id string) *client.Entity {
	for i := range entities {
		if entities[i].ID == id {
			return &entities[i]
		}
	}
	return nil
}

func send(t *testing.T, c *roomtest.Client, name string, data any, launches ...room.Launch) {
	t.Helper()
	if _, err := c.SendProjectiles(name, data, launches...); err != nil {
		t.Fatal(err)
	}
}

func decode[T any](t *testing.T, data room.Data) (v T) {
	t.Helper()
	if err := data.DecodeStrict(&v); err != nil {
		t.Fatal(err)
	}
	return v
}

// hear collects a client's events of a type, from now on.
func hear[T any](t *testing.T, c *roomtest.Client, eventType string) *[]T {
	var heard []T
	c.On(eventType, func(e client.Event) { heard = append(heard, decode[T](t, e.Data)) })
	return &heard
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}

func wantHeard[T comparable](t *testing.T, heard *[]T, wanted ...T) {
	t.Helper()
	if !slices.Equal(*heard, wanted) {
		t.Errorf("heard %+v, want %+v", *heard, wanted)
	}
}

var east = moba.Aim{DirX: 1}

func blow(attacker, target *roomtest.Client) moba.Blow {
	return moba.Blow{AttackerID: attacker.ID(), TargetID: target.ID()}
}

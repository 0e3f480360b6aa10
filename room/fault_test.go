package room_test

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprint(file, ":", line)
}

func TestAFaultHasTheGamesLineAndTheTickGoesOn(t *testing.T) {
	var want string
	for says, fail := range map[string]func(*room.Ctx){
		"by hand":      func(*room.Ctx) { want = here(); panic("by hand") },
		"nil pointer":  func(ctx *room.Ctx) { want = here(); ctx.Projectiles.At(nil) },
		"in use":       func(ctx *room.Ctx) { want = here(); ctx.Entities.Spawn("a", room.Fields{}) },
		"out of range": func(*room.Ctx) { want = here(); binary.PutUvarint(nil, 1) },
		"inside Try":   func(ctx *room.Ctx) { want = here(); _ = ctx.Try(func() { panic("inside Try") }) },
	} {
		s := open(t, tenHz(), "a")
		s.command = func(ctx *room.Ctx, _ *room.Player, _ string) { ctx.Entities.Get("a").HP = 1; fail(ctx) }
		s.step = func(ctx *room.Ctx) { ctx.Log("went on with", ctx.Entities.Get("a").HP) }
		out := s.room.Step(new(commands("a", "x")))
		shows(t, []any{len(out.Faults), out.Logs}, "[1 [went on with 1]]")
		failsWith(t, out.Faults[0], want+": fault in OnCommand at tick 2: ")
		failsWith(t, out.Faults[0], says)
	}
}

type byValue struct{}

func (byValue) Config() room.Config { return room.Config{} }
func (byValue) Init(ctx *room.Ctx)  { ctx.Entities.Spawn("e", room.Fields{}).X = nan }

func TestABadWriteIsTracedToAHookWithAValueReceiver(t *testing.T) {
	_, err := room.New(&byValue{}, room.Header{})
	failsWith(t, err, "fault_test.go:")
}

func TestAPlayersThirdFaultInTenSecondsRemovesThem(t *testing.T) {
	for third, removed := range map[int]bool{101: true, 102: false} {
		s := open(t, tenHz(), "a", "b")
		s.input = func(*room.Ctx, *room.Player, room.Input) { panic("input") }
		s.command = func(*room.Ctx, *room.Player, string) { panic("command") }
		s.room.Step(new(inputs("a", room.Input{})))
		s.room.Step(new(commands("b", "x", "y")))
		for s.room.Tick() < third-1 {
			s.play(room.Frame{})
		}
		if out := s.room.Step(new(commands("a", "x", "y"))); (len(out.Leaves) == 1) != removed || out.Closed || len(out.Faults) != 2 {
			t.Errorf("faults in ticks 2 and %d gave %+v", third, out)
		}
	}
}

func TestNoPlayerCanCloseARoomByFaults(t *testing.T) {
	s := open(t, tenHz())
	s.join = func(*room.Ctx, *room.Player) { panic("half joined") }
	s.leave = func(*room.Ctx, *room.Player, room.LeaveReason) { panic("never quite joined") }
	for i := range 10 {
		s.room.Step(&room.Frame{Joins: joins(fmt.Sprint(i))})
		if out := s.room.Step(&room.Frame{Leaves: []room.Leave{{Player: fmt.Sprint(i)}}}); out.Closed || len(out.Faults) != 1 {
			t.Fatalf("visitor %d gave %+v", i, out)
		}
	}
}

func TestTheRoomsThirdFaultClosesItWithTheReason(t *testing.T) {
	s := open(t, tenHz(), "a")
	for _, want := range []string{"[false false []]", "[false false []]", "[true true [{a closing the game kept failing in Step}]]"} {
		out := s.attempt(func(*room.Ctx) { panic("again") })
		shows(t, []any{out.Closed, out.Faulted, out.Leaves}, want)
	}
}

type plain struct{}

func (*plain) Config() room.Config { return room.Config{} }

type (
	wrongShape     struct{ plain }
	misspelled     struct{ plain }
	slipped        struct{ plain }
	withOwn        struct{ plain }
	notPointer     struct{ room.Game }
	holding[T any] struct {
		plain
		Kept T
	}
)

func (*wrongShape) OnJoin(*room.Ctx, string)       {}
func (*misspelled) OnJion(*room.Ctx, *room.Player) {}
func (*slipped) Stpe(*room.Ctx)                    {}
func (*withOwn) Step(*room.Ctx)                    {}
func (*withOwn) Stop(*room.Ctx)                    {}
func (*withOwn) Respawn(*room.Ctx)                 {}
func (*withOwn) Online() bool                      { return true }

func TestAWrongHookStateOrConfigIsRefusedByName(t *testing.T) {
	with := func(config room.Config) room.Game { return &stage{scene{config: config}} }
	for says, game := range map[string]room.Game{
		"OnJoin is a func(*room.Ctx, string)":        &wrongShape{},
		`unknown hook OnJion; did you mean "OnJoin"`: &misspelled{},
		`unknown hook Stpe; did you mean "Step"`:     &slipped{},
		"must be a pointer to a struct":              notPointer{},
		"the game is nil":                            nil,
		"field kept is a func()":                     &holding[[]func()]{},
		"field kept is a room.Entity, a handle":      &holding[map[string]*room.Entity]{},
		"field kept is a room.Player, a handle":      &holding[*room.Player]{},
		"field kept is a room.Ctx, a handle":         &holding[*room.Ctx]{},
		"TickHz is 9; it must be from 10 to 128":     with(room.Config{TickHz: 9}),
		"MaxPlayers is 257":                          with(room.Config{MaxPlayers: 257}),
		"MaxEntities is 65537":                       with(room.Config{MaxEntities: 65537}),
		"Precision is NaN":                           with(room.Config{Precision: float64(nan)}),
		"MaxMs is 2001":                              with(room.Config{LagComp: room.LagComp{MaxMs: 2001}}),
		`did you mean "topdown"`:                     with(room.Config{Preset: room.Preset{Name: "top-down"}}),
	} {
		_, err := room.New(game, room.Header{})
		failsWith(t, err, says)
	}
	r, err := room.New(&withOwn{}, room.Header{})
	if err != nil {
		t.Fatalf("a game's own methods gave %v", err)
	}
	if got := fmt.Sprintf("%+v", r.Config()); !strings.Contains(got, "TickHz:30 MaxPlayers:16") || !strings.Contains(got, "MaxEntities:1024 ReconnectSeconds:30") {
		t.Errorf("the defaults are %s", got)
	}
}

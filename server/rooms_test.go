package server_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/server"
)

func TestOnlyTheClientThatMakesARoomGivesItsOptions(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{})
	rig.Join(client.Options{Key: "k", Options: rules{"duel", 2}})
	bob := rig.Join(client.Options{Key: "k", Options: rules{"brawl", 9}})
	if got := decoded[standings](t, bob.Shared()); got.Mode != "duel" || got.Joins != 2 {
		t.Errorf("the second player joined %+v", got)
	}
	_, err := rig.Try(client.Options{Key: "k", Options: rules{"brawl", 9}})
	wantRefusal(t, err, "room_full", "taken")
}

func TestBadRoomOptionsAreRefusedByNameAndOtherRoomsPlayOn(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{})
	ann := rig.Join(client.Options{})
	for says, options := range map[string]any{
		`the mode "chess" is not played here`: rules{Mode: "chess"},
		"config.MaxPlayers is 999":            rules{Seats: 999},
		`did you mean "mode"`:                 map[string]string{"mdoe": "duel"},
		"seats":                               map[string]string{"seats": "two"},
		"the limit is 4096":                   rules{Mode: strings.Repeat("m", 4096)},
	} {
		_, err := rig.Try(client.Options{Key: "new", Options: options})
		wantRefusal(t, err, "bad_options", says)
	}
	if _, err := rig.Try(client.Options{Options: map[string]any{"timer": t.Name}}); err == nil || !strings.Contains(err.Error(), "timer") {
		t.Errorf("options that are not plain data gave %v", err)
	}
	if rig.Echo(ann, "still here"); rig.Stats().Rooms != 1 {
		t.Errorf("the refusals left %+v", rig.Stats())
	}
}

func TestAPlayerWhomTheGameTurnsAwayIsToldWhyAndHoldsNoSeat(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := startLeague(t, options)
		ann := rig.Join(client.Options{Options: rules{Seats: 2}})
		for _, spectate := range []bool{false, true} {
			_, err := rig.Try(client.Options{Name: "Mallory", Room: ann.Room().ID, Spectate: spectate, Transport: transport})
			wantRefusal(t, err, "refused", "Mallory is not on the list")
		}
		rig.Until("the seat is free", func() bool { return rig.Stats().Players == 1 })
		bob := rig.Join(client.Options{Room: ann.Room().ID})
		if rig.Echo(ann, "hello"); decoded[standings](t, bob.Shared()).Joins != 2 || len(ann.Gone) > 0 {
			t.Errorf("the game has %s, and heard leaves of %v", jsonOf(bob.Shared()), ann.Gone)
		}
	})
}

func TestALockKeepsOutNewPlayersAlone(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{})
	ann := rig.Join(client.Options{})
	locked := ann.Room()
	tell(t, rig, locked.ID, "lock", nil)
	rig.Until("the room is locked", func() bool { return rig.Rooms()[0].Locked })
	_, err := rig.Try(client.Options{Room: locked.Code})
	wantRefusal(t, err, "room_locked", "locked")
	if rig.Join(client.Options{}).Room() == locked {
		t.Error("a player who would take any room got the locked one")
	}
	if back := rig.Join(client.Options{Resume: ann.ResumeToken()}); back.ID() != ann.ID() || back.Room() != locked {
		t.Errorf("%s resumed as %s in %v", ann.ID(), back.ID(), back.Room())
	}
	rig.Join(client.Options{Room: locked.Code, Spectate: true})
	tell(t, rig, locked.ID, "unlock", nil)
	rig.Until("the room is open", func() bool { return !rig.Rooms()[0].Locked })
	rig.Join(client.Options{Room: locked.Code})
}

func TestAFilterChoosesARoomByItsMetadata(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{})
	playing := func(mode string) client.Room {
		return rig.Join(client.Options{Filter: map[string]string{"mode": mode}, Options: rules{Mode: mode}}).Room()
	}
	duel, brawl := playing("duel"), playing("brawl")
	if duel == brawl || playing("brawl") != brawl || playing("duel") != duel {
		t.Fatalf("the modes got the rooms %+v", rig.Rooms())
	}
	tell(t, rig, brawl.ID, "describe", map[string]any{"mode": "race", "laps": 3})
	rig.Until("the metadata changes", func() bool { return jsonOf(rig.Rooms()[1].Metadata) == `{"laps":3,"mode":"race"}` })
	if playing("race") != brawl || rig.Join(client.Options{Filter: map[string]float64{"laps": 3}}).Room() != brawl || playing("brawl") == brawl {
		t.Errorf("the new metadata was not used: %+v", rig.Rooms())
	}
	_, err := rig.Try(client.Options{Filter: "duel"})
	wantRefusal(t, err, "bad_request", "the filter must be an object")
}

func TestARestartKeepsConnectionsSeatsAndTeamsUnderNewTerms(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := startLeague(t, options)
		ann := rig.Join(client.Options{Options: rules{"duel", 1}, Transport: transport})
		var restarts []string
		ann.On("$restart", func(e client.Event) { restarts = append(restarts, jsonOf(e.Data)) })
		before := ann.Players()
		tell(t, rig, ann.Room().ID, "news", 1)
		ann.Input.MoveX = 1
		rig.Until("the server has moved the body", func() bool { return ann.Telemetry().InputsApplied > 3 && ann.Me().X > 0.5 })
		ann.Input.MoveX = 0
		ann.Frame()
		sent := ann.Telemetry().InputsSent
		rig.Until("it has stopped", func() bool { return ann.Telemetry().InputsApplied > sent })

		tell(t, rig, ann.Room().ID, "restart", rules{"brawl", 2})
		rig.Until("the next round is drawn", func() bool {
			return len(restarts) > 0 && ann.Me() != nil && ann.Me().X == 0 && jsonOf(ann.Shared()) == `{"mode":"brawl","joins":1,"news":[]}`
		})
		// The event leaves the options out, since they may be the backend's secret.
		if !slices.Equal(restarts, []string{"null"}) || !slices.Equal(ann.Players(), before) || before[0].Team == 0 || ann.Telemetry().Reconnects != 0 {
			t.Errorf("after the restarts %v, %v became %v, with %+v", restarts, before, ann.Players(), ann.Telemetry())
		}
		if bob := rig.Join(client.Options{Filter: map[string]string{"mode": "brawl"}}); bob.Room() != ann.Room() {
			t.Error("the new round's seat and metadata were not on offer")
		}
	})
}

func TestASpectatorWatchesAFullRoomAndSeesNoSecret(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := startLeague(t, options)
		watch := client.Options{Spectate: true, Transport: transport}
		_, err := rig.Try(watch)
		wantRefusal(t, err, "unknown_room", "to watch")
		ann := rig.Join(client.Options{Options: rules{"solo", 1}})
		eve := rig.Join(watch)
		ann.Do("say", "hello")
		rig.Until("both hear and see", func() bool { return len(eve.Said) == 1 && eve.Sees(ann.ID()) != nil && len(ann.Entities()) == 2 })
		if eve.Me() != nil || len(eve.Entities()) != 1 || len(eve.Private()) != 0 || jsonOf(eve.Shared()) != jsonOf(ann.Shared()) {
			t.Errorf("the spectator has %v, %s and %s", eve.Entities(), jsonOf(eve.Shared()), jsonOf(eve.Private()))
		}
		if r := rig.Rooms()[0]; len(r.Players) != 1 || len(r.Spectators) != 1 || len(ann.Players()) != 1 || eve.Send("say", "boo") == nil {
			t.Errorf("the room is %+v, or the spectator could speak", r)
		}
		_, err = rig.Try(client.Options{Room: ann.Room().ID, Spectate: true})
		wantRefusal(t, err, "room_full", "another spectator")
		ann.Leave()
		rig.Ends(eve, "closing")
	})
}

func TestTheHostsMessagesReachTheGameInOrder(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{})
	ann := rig.Join(client.Options{})
	for says, err := range map[string]error{
		"1 to 64 bytes":  rig.Message(ann.Room().ID, "", nil),
		"65536":          rig.Message(ann.Room().ID, "news", strings.Repeat("n", 1<<16)),
		"timer":          rig.Message(ann.Room().ID, "news", map[string]any{"timer": t.Name}),
		`room "NOSUCH":`: rig.Message("NOSUCH", "news", nil),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	var want []string
	for n := range 20 {
		tell(t, rig, []string{ann.Room().ID, ann.Room().Code}[n%2], "news", []int{n})
		want = append(want, fmt.Sprintf("news [%d]", n))
	}
	tell(t, rig, ann.Room().ID, "close", nil)
	if rig.Ends(ann, "closing"); !slices.Equal(decoded[standings](t, ann.Shared()).News, want) {
		t.Errorf("the game had %s", jsonOf(ann.Shared()))
	}
	if err := rig.Message(ann.Room().ID, "news", nil); !errors.Is(err, server.ErrNoRoom) {
		t.Errorf("a message to a closed room gave %v", err)
	}
}

package server_test

import (
	"context"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

type unconfigured struct{}

func (*unconfigured) Config() room.Config { panic("no settings file") }

func TestBadOptionsAndBrokenGamesGetAClearError(t *testing.T) {
	t.Parallel()
	taken, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	good := []server.Game{seating("good", 2)}
	of := func(create func() room.Game) server.Options {
		return server.Options{Games: []server.Game{{Name: "broken", New: create}}}
	}
	for says, options := range map[string]server.Options{
		"at least one game":                       {},
		"a name of its own":                       {Games: append(good, good...)},
		"and a New":                               of(nil),
		"game broken: its New panicked: no map":   of(func() room.Game { panic("no map") }),
		"game broken: the game is nil":            of(func() room.Game { return nil }),
		"the game is nil; it must be a pointer":   of(func() room.Game { return (*servertest.Game)(nil) }),
		"fault in Config at tick 0: no settings":  of(func() room.Game { return &unconfigured{} }),
		"game crowd: config.MaxPlayers is 999":    {Games: []server.Game{seating("crowd", 999)}},
		`"https://good.test/" is not an origin`:   {Games: good, Origins: []string{"https://good.test/"}},
		"HashEvery is -1":                         {Games: good, HashEvery: -1},
		"the report URL must look like":           {Games: good, ReportURL: "reports.test"},
		"signs what goes to the report URL":       {Games: good, ReportSecret: "s"},
		"must go on in base64":                    {Games: good, ReportURL: "http://127.0.0.1/", ReportSecret: "whsec_!"},
		"set only one":                            {Games: good, ReportURL: "http://127.0.0.1/", OnReport: func(context.Context, server.Report) error { return nil }},
		"MaxRooms is -1":                          {Games: good, MaxRooms: -1},
		"simulated network: the loss is 101 perc": {Games: good, Network: &server.Network{Loss: 101}},
		taken.LocalAddr().String():                {Games: good, UDPAddr: taken.LocalAddr().String()},
	} {
		if s, err := server.New(options); s != nil || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if err := servertest.Start(t, server.Options{}).SetNetwork(server.Network{}); err == nil {
		t.Error("a server with a real network took simulated conditions")
	}
}

func TestAGameThatFailsToStartRefusesOnlyThatJoin(t *testing.T) {
	t.Parallel()
	var broken atomic.Bool
	rig := servertest.Start(t, server.Options{Games: []server.Game{{Name: "game", New: func() room.Game {
		if broken.Load() {
			panic("no map")
		}
		return &servertest.Game{}
	}}}})
	broken.Store(true)
	if _, err := rig.Try(client.Options{}); servertest.Code(err) != "unavailable" || !strings.Contains(rig.Log(), "options_test.go") {
		t.Errorf("got %v, want a refusal and the game's line in the log", err)
	}
	broken.Store(false)
	rig.Echo(rig.Join(client.Options{}), "hello")
}

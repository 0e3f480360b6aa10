package server_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/server"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestPlayersJoinMoveTalkAndLeave(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := servertest.Start(t, options)
		ann := rig.Join(client.Options{Name: "Ann", Transport: transport})
		bob := rig.Join(client.Options{Name: "Bob", Transport: transport})
		rig.Until("Ann knows of Bob", func() bool { return len(ann.Players()) == 2 })
		if got, want := ann.Players()[1], (client.Player{ID: bob.ID(), Seat: 2, Name: "Bob", Guest: true}); got != want {
			t.Errorf("Ann sees %+v, want %+v", got, want)
		}

		ann.Input.MoveX = 1
		rig.Until("Bob sees Ann move", func() bool { return bob.Sees(ann.ID()) != nil && bob.Sees(ann.ID()).X > 1 })
		if me := bob.Me(); me.X != 0 || bob.Sees(ann.ID()).Y != 0 {
			t.Errorf("Bob is at x %v and sees Ann at y %v, want 0 and 0", me.X, bob.Sees(ann.ID()).Y)
		}

		words := []string{"one", strings.Repeat("long", 900), "three"}
		for _, word := range words {
			ann.Do("say", word)
		}
		ann.Leave()
		rig.Ends(ann, "left")
		rig.Until("Bob sees Ann go", func() bool { return len(bob.Gone) > 0 && bob.Sees(ann.ID()) == nil })
		if !slices.Equal(bob.Said, words) || !slices.Equal(bob.Gone, []string{"left"}) {
			t.Errorf("Bob heard %.10q, then %q", bob.Said, bob.Gone)
		}

		bob.Leave()
		rig.Until("the empty room closes", func() bool { return strings.Contains(rig.Log(), "room closed") })
		if stats := rig.Stats(); stats.Rooms != 0 || stats.Players != 0 || stats.Hung != 0 {
			t.Errorf("%+v are left", stats)
		}
	})
}

func TestAServerPlaysUnderAPathPrefixAndTLS(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := servertest.Start(t, options)
		mux := http.NewServeMux()
		mux.Handle("/games/one/", http.StripPrefix("/games/one", rig))
		web := httptest.NewUnstartedServer(mux)
		web.Listener = server.Listener(web.Listener)
		web.StartTLS()
		t.Cleanup(web.Close)
		for _, path := range []string{"/games/one", "/games/one/"} {
			rig.Echo(rig.Join(client.Options{URLs: []string{web.URL + path}, HTTPClient: web.Client(), Transport: transport}), path)
		}
	})
}

func TestEventsArriveBeforeAKickOrTheEndOfTheMatch(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := servertest.Start(t, options)
		ann, bob := rig.Join(client.Options{Transport: transport}), rig.Join(client.Options{Transport: transport})
		ann.Do("kick", "out")
		rig.Ends(ann, "revoked")
		bob.Do("close", "over")
		rig.Ends(bob, "closing")
		if !slices.Equal(ann.Said, []string{"out"}) || !slices.Equal(bob.Said, []string{"out", "over"}) {
			t.Errorf("Ann heard %q and Bob %q", ann.Said, bob.Said)
		}
		if _, err := rig.Try(client.Options{Room: bob.Room().Code}); servertest.Code(err) != "unknown_room" {
			t.Errorf("joining the closed room gave %v", err)
		}
	})
}

func TestCloseTellsPlayersWhyAndAdmitsNobodyMore(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := servertest.Start(t, options)
		ann, bob := rig.Join(client.Options{Transport: transport}), rig.Join(client.Options{Transport: transport, Key: "other"})
		ask(t, rig, `"key":"never connects"`)
		if err := rig.Close(); err != nil {
			t.Fatal(err)
		}
		rig.Ends(ann, "closing")
		rig.Ends(bob, "closing")
		if _, err := rig.Try(client.Options{}); servertest.Code(err) != "unavailable" {
			t.Errorf("joining a closed server gave %v", err)
		}
		if stats := rig.Stats(); stats.Rooms != 0 || stats.Players != 0 {
			t.Errorf("%+v are left", stats)
		}
	})
}

func TestCloseDoesNotWaitForEverForASilentPlayer(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	proxy := rig.Proxy()
	ann := rig.Join(client.Options{URLs: []string{proxy.URL}})
	proxy.Cut()
	if err := rig.Close(); err != nil {
		t.Fatal(err)
	}
	proxy.Mend()
	rig.Ends(ann, "closing")
}

func TestTheSimulatedNetworkDelaysAndLosesButEventsArriveInOrder(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		options.Network = &server.Network{Latency: 60 * time.Millisecond}
		rig := servertest.Start(t, options)
		ann := rig.Join(client.Options{Transport: transport})
		rig.Echo(ann, "a")
		if rig.Ticks(ann, 10); ann.Telemetry().RoundTrip < 110*time.Millisecond {
			t.Errorf("the round trip is %v, with 60 ms each way", ann.Telemetry().RoundTrip)
		}
		if err := rig.SetNetwork(server.Network{Jitter: 20 * time.Millisecond, Loss: 25, Duplicate: 25, Reorder: 25}); err != nil {
			t.Fatal(err)
		}
		want := strings.Split("abcdefghij", "")
		for _, word := range want[1:] {
			ann.Do("say", word)
			rig.Ticks(ann, 1)
		}
		rig.Until("all is heard, and loss is seen", func() bool { return len(ann.Said) >= len(want) && ann.Telemetry().Loss > 0 })
		if !slices.Equal(ann.Said, want) {
			t.Errorf("heard %q", ann.Said)
		}
	})
}

package client_test

import (
	"slices"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func statuses(t *testing.T, p *servertest.Player) *[]string {
	heard := new([]string)
	p.On("$status", func(event client.Event) {
		var news client.StatusChange
		if err := event.Data.Decode(&news); err != nil {
			t.Error(err)
		}
		*heard = append(*heard, string(news.Status)+news.Code)
	})
	return heard
}

func TestADroppedConnectionResumesAndLosesNothing(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := servertest.Start(t, options)
		proxy := rig.Proxy()
		ann := rig.Join(client.Options{URLs: []string{proxy.URL}, Transport: transport})
		bob := rig.Join(client.Options{})
		heard := statuses(t, ann)

		proxy.Cut()
		ann.Do("say", "from Ann")
		rig.Until("both know that Ann is away", func() bool { return ann.Status() == client.Reconnecting && bob.Players()[0].Away })
		rig.Echo(bob, "from Bob")
		proxy.Mend()
		rig.Echo(ann, "back")
		ann.Input.MoveY = 1
		rig.Until("Bob sees her play", func() bool { return !bob.Players()[0].Away && bob.Sees(ann.ID()).Y > 1 })

		want := []string{"from Bob", "from Ann", "back"}
		if !slices.Equal(ann.Said, want) || !slices.Equal(bob.Said, want) || len(bob.Gone) > 0 {
			t.Errorf("Ann heard %q, and Bob %q and %q", ann.Said, bob.Said, bob.Gone)
		}
		if !slices.Equal(*heard, []string{"reconnecting", "connected"}) {
			t.Errorf("her statuses were %q", *heard)
		}
	})
}

func TestBlockedUDPFallsBackOnWebSocketAndASeatMovesBetweenThem(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	proxy := rig.Proxy()
	proxy.BlockUDP.Store(true)
	ann := rig.Join(client.Options{URLs: []string{proxy.URL}})
	if rig.Echo(ann, "on WebSocket"); rig.Stats().Players != 1 {
		t.Errorf("falling back took %d seats", rig.Stats().Players)
	}

	proxy.Cut()
	proxy.Mend()
	rig.Echo(ann, "on UDP")
	before, _ := proxy.Sent()
	rig.Until("her inputs go by UDP", func() bool { sent, _ := proxy.Sent(); return len(sent) > len(before)+10 })

	proxy.BlockUDP.Store(true)
	if rig.Echo(ann, "on WebSocket again"); len(ann.Said) != 3 || ann.Telemetry().Reconnects < 2 || len(ann.Players()) != 1 {
		t.Errorf("she heard %q, with %+v", ann.Said, ann.Telemetry())
	}
}

func TestAResumeTokenTakesTheSeatOver(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		rig := servertest.Start(t, options)
		old := rig.Join(client.Options{Name: "Ann", Transport: transport})
		old.Input.MoveX = 1
		rig.Until("she has moved", func() bool { return old.Telemetry().InputsApplied > 10 })
		next := rig.Join(client.Options{Resume: old.ResumeToken(), Transport: transport})
		if next.ID() != old.ID() || next.Players()[0].Name != "Ann" || next.Me().X <= 0 {
			t.Errorf("the new session is %+v, at %+v", next.Players(), next.Me())
		}
		rig.Ends(old, "superseded")
		rig.Echo(next, "mine now")
	})
}

func TestASeatThatWasNotResumedInTimeEndsAsDropped(t *testing.T) {
	t.Parallel()
	for _, seconds := range []int{room.NoReconnect, 1} {
		game := servertest.Game{Settings: room.Config{ReconnectSeconds: seconds}}
		rig := servertest.Start(t, server.Options{Games: []server.Game{game.Offer("game")}})
		proxy := rig.Proxy()
		ann, bob := rig.Join(client.Options{URLs: []string{proxy.URL}, Transport: client.WebSocket}), rig.Join(client.Options{})
		heard := statuses(t, ann)
		proxy.Cut()
		rig.Until("the game lets her go", func() bool { return slices.Equal(bob.Gone, []string{"dropped"}) })
		proxy.Mend()
		if rig.Ends(ann, "dropped"); (*heard)[len(*heard)-1] != "closeddropped" {
			t.Errorf("her statuses were %q", *heard)
		}
	}
}

func TestASeatIsKeptWhileFrameIsNotCalled(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	idle, err := client.Connect(t.Context(), client.Options{URLs: []string{rig.URL}})
	if err != nil {
		t.Fatal(err)
	}
	defer idle.Leave()
	bob := rig.Join(client.Options{})
	if rig.Ticks(bob, 60); bob.Players()[0].Away || idle.Status() != client.Connected {
		t.Errorf("after two seconds the idle player is %s, and seen as %+v", idle.Status(), bob.Players()[0])
	}
}

func TestLeaveReturnsWithoutAServer(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	proxy := rig.Proxy()
	ann := rig.Join(client.Options{URLs: []string{proxy.URL}})
	proxy.Cut()
	if ann.Leave(); servertest.Code(ann.Err()) != "left" || ann.Frame() != 0 || ann.Send("say", "late") == nil {
		t.Errorf("the session is %s, with %v", ann.Status(), ann.Err())
	}
}

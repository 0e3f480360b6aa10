package client_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

func answering(t *testing.T, status int, body string) string {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(web.Close)
	return web.URL
}

func TestConnectSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	game := servertest.Game{Settings: room.Config{Version: "2"}}
	rig := servertest.Start(t, server.Options{Games: []server.Game{game.Offer("game")}})
	cut := rig.Proxy()
	cut.Cut()
	at := func(url string) client.Options { return client.Options{URLs: []string{url}} }
	const ticket = `{"ticket":"AAAAAAAAAAAAAAAAAAAAAA"}`
	for _, c := range []struct {
		options    client.Options
		code, says string
	}{
		{client.Options{Transport: "pigeon"}, "", `unknown transport "pigeon"`},
		{client.Options{Simulate: 3}, "", "unknown simulation 3"},
		{at("127.0.0.1:7350"), "", "it must look like http://"},
		{client.Options{Version: "1"}, "version_mismatch", `built for version "1"`},
		{client.Options{Game: "gmae"}, "unknown_game", `"game"`},
		{at(cut.URL), "unreachable", cut.URL},
		{at(answering(t, 200, "<html>")), "unreachable", "not as a Sametick server does"},
		{at(answering(t, 502, "{}")), "unreachable", "502"},
		{at(answering(t, 200, `{"ticket":"short"}`)), "unreachable", "ticket"},
		{at(answering(t, 400, `{"code":"protocol_mismatch","message":"update"}`)), "protocol_mismatch", "update"},
		{client.Options{URLs: []string{answering(t, 200, ticket)}, Transport: client.UDP}, "unreachable", "does not offer UDP"},
	} {
		if _, err := rig.Try(c.options); err == nil || servertest.Code(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v gave %v, want %s with %q", c.options, err, c.code, c.says)
		}
	}
}

func TestTheNextServerIsTriedAfterOneThatIsDownOrFull(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	down := rig.Proxy()
	down.Cut()
	full := answering(t, 503, `{"code":"unavailable","message":"no space"}`)
	rig.Echo(rig.Join(client.Options{URLs: []string{down.URL, full, rig.URL}}), "hello")
}

func TestTheContextBoundsOnlyConnect(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	stalled := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	}))
	defer stalled.Close()
	rig := servertest.Start(t, server.Options{})
	session, err := client.Connect(ctx, client.Options{URLs: []string{rig.URL}, Transport: client.WebSocket})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Leave()
	if _, err := client.Connect(ctx, client.Options{URLs: []string{stalled.URL}}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Connect gave %v", err)
	}
	states := session.Telemetry().States
	rig.Until("the earlier session goes on", func() bool { return session.Telemetry().States > states+5 })
}

func TestASessionNamesItsTransportAndItsEndAndSaysWhetherItWatches(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	ann := rig.Join(client.Options{Transport: client.UDP})
	eve := rig.Join(client.Options{Transport: client.WebSocket, Spectate: true})
	if a, e := ann.Telemetry().Transport, eve.Telemetry().Transport; a != client.UDP || e != client.WebSocket || ann.Spectator() || !eve.Spectator() {
		t.Errorf("the player is on %q and watches: %v; the spectator is on %q and watches: %v", a, ann.Spectator(), e, eve.Spectator())
	}
	var last client.StatusChange
	ann.On("$status", func(event client.Event) { _ = event.Data.Decode(&last) })
	ann.Do("kick", "")
	if rig.Until("she is told", func() bool { return last.Status == client.Closed }); last.Code != "revoked" || last.Message == "" {
		t.Errorf("she was told %+v", last)
	}
}

type bouncer struct{ servertest.Game }

func (*bouncer) OnJoin(ctx *room.Ctx, p *room.Player) { ctx.Kick(p) }

func TestAPlayerWhoIsKickedOnJoiningIsToldSo(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		options.Games = []server.Game{{Name: "club", New: func() room.Game { return &bouncer{} }}}
		if _, err := servertest.Start(t, options).Try(client.Options{Transport: transport}); servertest.Code(err) != "revoked" {
			t.Errorf("got %v", err)
		}
	})
}

func TestACommandPastALimitIsRefusedAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	ann := rig.Join(client.Options{})
	var deep any
	for range 33 {
		deep = []any{deep}
	}
	for says, data := range map[string]any{"4 KiB": strings.Repeat("x", 4096), "too deep": deep, "not finite": math.NaN(), "not plain data": t.Name} {
		if err := ann.Send("say", data); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if ann.Send("$status", nil) == nil {
		t.Error("a command took an engine's name")
	}
	if rig.Echo(ann, "hello"); len(ann.Said) != 1 {
		t.Errorf("the game heard %.20q", ann.Said)
	}
}

func TestListenersHearEachEventOnceUntilUndoneAndTheViewWaits(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	ann := rig.Join(client.Options{})
	var once, viewed []string
	var off func()
	off = ann.On("said", func(event client.Event) {
		once = append(once, event.ID())
		off()
	})
	ann.OnView("said", func(event client.Event) {
		if viewed = append(viewed, event.ID()); ann.ViewTick() < float64(event.Tick) {
			t.Errorf("the event of tick %d came with the view at %v", event.Tick, ann.ViewTick())
		}
	})
	for range 3 {
		ann.Do("say", "again")
	}
	rig.Until("the view reaches them", func() bool { return len(viewed) == 3 })
	if !slices.Equal(once, viewed[:1]) || len(slices.Compact(viewed)) != 3 {
		t.Errorf("the listeners heard %q and %q", once, viewed)
	}
}

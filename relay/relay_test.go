package relay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sametick/sametick/relay"
)

func eachHost(t *testing.T, test func(r *rig, lobby relay.LobbyOptions)) {
	t.Parallel()
	for name, serverHosts := range map[string]bool{"player": false, "server": true} {
		t.Run(name, func(t *testing.T) { test(start(t), relay.LobbyOptions{ServerHosts: serverHosts}) })
	}
}

func TestPeersSeeTouchAndHearEachOther(t *testing.T) {
	eachHost(t, func(r *rig, lobby relay.LobbyOptions) {
		a := r.create(relay.Options{Name: "a"}, lobby)
		b := r.join(relay.Options{Name: "b"}, a.Lobby().Code)
		r.provider.Transport = relay.WebSocket
		c := r.join(relay.Options{Name: "c", ForwardOnly: true}, a.Lobby().Code)
		r.meet(a, b, c)
		if got := c.Lobby(); got.Players != 3 || got.MaxPlayers != 10 || got.ServerHosts != (c.HostID() == 0) {
			r.t.Errorf("the lobby is %+v, and its host %d", got, c.HostID())
		}
		r.until("the neighbour's lower body is the only proxy", func() bool {
			proxies := c.Proxies([]relay.Body{{Pose: relay.Pose{Position: relay.Vec{1.9, 0, 0}}}}, nil)
			return len(proxies) == 1 && proxies[0].ID == b.ID() && proxies[0].Position == relay.Vec{1, 0, 0}
		})
		r.check(errors.Join(b.Send(c.ID(), []byte("for c")), b.Send(relay.Everyone, []byte("for all"))))
		heard := func(p *relay.Peer) (texts []string) {
			for _, e := range r.events[p] {
				if e.Type == relay.Message {
					texts = append(texts, e.Player.Name+": "+string(e.Data))
				}
			}
			return texts
		}
		r.until("the messages arrive", func() bool {
			return slices.Equal(heard(a), []string{"b: for all"}) && slices.Equal(heard(c), []string{"b: for c", "b: for all"})
		})
		if !lobby.ServerHosts {
			r.until("only c is forwarded", func() bool { return b.Telemetry().Forwarded == 0 && c.Telemetry().Forwarded == 1 })
		}
		r.until("there are rates and a ping", func() bool { s := b.Telemetry(); return s.UpKBps > 0 && s.DownKBps > s.UpKBps && s.RoundTrip > 0 })
		var line bytes.Buffer
		slog.New(slog.NewTextHandler(&line, nil)).Info("relay", "stats", b.Telemetry())
		if !strings.Contains(line.String(), "stats.players=3") || !strings.Contains(line.String(), "stats.missingBaselines=0 stats.badPackets=0") {
			r.t.Errorf("the log has %s", &line)
		}

		a.Leave()
		r.meet(b, c)
		if last := r.events[c][len(r.events[c])-1]; last.Type != relay.Left || last.Player.Name != "a" || last.Reason != "left" || codeOf(a.Err()) != "left" {
			r.t.Errorf("the last event is %+v, and the leaver has the error %v", last, a.Err())
		}
		b.Leave()
		c.Leave()
		r.until("the lobby ends", func() bool { return r.Stats().Lobbies == 0 })
	})
}

func TestAFullOrMismatchedLobbyGivesItsReason(t *testing.T) {
	eachHost(t, func(r *rig, lobby relay.LobbyOptions) {
		lobby.MaxPlayers = 2
		code := r.create(relay.Options{}, lobby).Lobby().Code
		second := r.join(relay.Options{}, code[:5]+"-"+code[5:])
		for _, c := range []struct {
			code, says string
			change     func(*relay.Game)
		}{
			{"game_mismatch", `"other"`, func(g *relay.Game) { g.Name = "other" }},
			{"map_mismatch", `on the map "park"`, func(g *relay.Game) { g.Map = "mall" }},
			{"physics_mismatch", `"v2"`, func(g *relay.Game) { g.Physics = "v2" }},
			{"physics_mismatch", "2 bodies", func(g *relay.Game) { g.Layout.Bodies++ }},
			{"lobby_full", "2 players", func(*relay.Game) {}},
		} {
			game := park
			c.change(&game)
			p := r.peer(relay.Options{Game: game})
			refusal, _ := errors.AsType[*relay.Error](p.Join(r.t.Context(), r.provider, code))
			if refusal == nil || refusal.Code != c.code || !strings.Contains(refusal.Message, c.says) || p.Status() != relay.Closed {
				r.t.Errorf("the refusal is %v, want %s with %s", refusal, c.code, c.says)
			}
		}
		late := r.peers[len(r.peers)-1]
		if err := late.Join(r.t.Context(), r.provider, "1"); codeOf(err) != "unknown_lobby" {
			r.t.Errorf("a wrong code gives %v", err)
		}
		if err := second.Join(r.t.Context(), r.provider, code); err == nil || second.Status() == relay.Closed {
			r.t.Errorf("joining twice gives %v, and the status %s", err, second.Status())
		}
		second.Leave()
		r.until("the seat is free", func() bool { return r.Stats().Players == 1 })
		r.check(late.Join(r.t.Context(), r.provider, code))
	})
}

func TestTheBrowserPagesThroughAGamesPublicLobbies(t *testing.T) {
	r := start(t)
	mall, other := park, park
	mall.Map, other.Name = "mall", "com.example.other"
	var want []relay.Lobby
	for i, game := range []relay.Game{park, other, mall, park, park, park} {
		options := relay.LobbyOptions{Name: fmt.Sprint("lobby ", i), MaxPlayers: 2 + i, Private: i == 3, ServerHosts: i == 4}
		code := r.create(relay.Options{Game: game}, options).Lobby().Code
		if game != other && !options.Private {
			want = append(want, relay.Lobby{Code: code, Name: options.Name, Map: game.Map, Players: 1, MaxPlayers: 2 + i, ServerHosts: i == 4})
		}
	}
	r.join(relay.Options{}, want[0].Code)
	r.join(relay.Options{}, r.peers[3].Lobby().Code)
	want[0].Players, want[1].Mismatch = 2, "map_mismatch"
	first, err := r.provider.List(t.Context(), park, relay.ListOptions{Limit: 2})
	r.check(err)
	// The lobby that the cursor came from ends between the pages.
	r.peers[2].Leave()
	r.until("it has ended", func() bool { return r.Stats().Lobbies == 5 })
	second, err := r.provider.List(t.Context(), park, relay.ListOptions{Limit: 2, After: first.Next})
	if r.check(err); !slices.Equal(first.Lobbies, want[:2]) || !slices.Equal(second.Lobbies, want[2:]) || second.Next != "" {
		t.Errorf("the pages are %+v and %+v, want %+v", first, second, want)
	}
}

func TestNamesInAnyScriptSurviveAndIdentifiersAreNeverAPeers(t *testing.T) {
	eachHost(t, func(r *rig, lobby relay.LobbyOptions) {
		lobby.Name = "公園 <b>\n\x1b[2J حديقة 🛹"
		own := relay.Options{Outfits: []string{"plain", "red"}, Rigs: []string{"human"}}
		host := r.create(own, lobby)
		names := []string{"Łucja e\u0301 Ωμέγα", "さくら 👩‍👩‍👧 שלום", "<script>\x00\r\n"}
		r.join(relay.Options{Name: names[0], Outfit: "red", Rig: "human"}, host.Lobby().Code)
		r.join(relay.Options{Name: names[1], Outfit: "../../secrets", Rig: `C:\rigs\x`}, host.Lobby().Code)
		r.join(relay.Options{Name: names[2], Outfit: "red/../plain", Rig: "human\x00"}, host.Lobby().Code)
		r.meet(r.peers...)
		want := []relay.Player{
			{ID: 1, Outfit: "plain", Rig: "human"},
			{ID: 2, Seat: 1, Name: names[0], Outfit: "red", Rig: "human"},
			{ID: 3, Seat: 2, Name: names[1], Outfit: "plain", Rig: "human", ForeignRig: true},
			{ID: 4, Seat: 3, Name: names[2], Outfit: "plain", Rig: "human", ForeignRig: true},
		}
		if got := host.Players(); !slices.Equal(got, want) {
			r.t.Errorf("the members are %+v, want %+v", got, want)
		}
		page, err := r.provider.List(r.t.Context(), park, relay.ListOptions{})
		if r.check(err); page.Lobbies[0].Name != lobby.Name || r.peers[1].Lobby().Name != lobby.Name || strings.ContainsAny(r.Log(), "\x1b\x00") {
			r.t.Errorf("the page is %+v, and the log %q", page, r.Log())
		}
	})
}

func TestAPastedCodeJoins(t *testing.T) {
	r := start(t)
	code := r.create(relay.Options{}, relay.LobbyOptions{}).Lobby().Code
	if got := r.join(relay.Options{}, "\t"+code[:3]+"\u00a0"+code[3:6]+"-"+code[6:]+"\r\n").Lobby().Code; got != code {
		t.Errorf("it joined %s; want %s", got, code)
	}
}

func TestAnErrorReadsWellAndStaysOnOneLine(t *testing.T) {
	got := fmt.Sprint(&relay.Error{Code: "map\n", Message: "it is on \"公園\"\x1b[2J"})
	if want := `relay: map\n: it is on "公園"\x1b[2J`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestAGamePlaysOnOfflineWhenThereIsNoServer(t *testing.T) {
	r := start(t)
	notOurs := httptest.NewServer(nil)
	defer notOurs.Close()
	p := r.peer(relay.Options{})
	if err := p.Create(t.Context(), relay.Server{URLs: []string{notOurs.URL}}, relay.LobbyOptions{}); codeOf(err) != "unreachable" {
		t.Errorf("the error is %v", err)
	}
	offline := func() {
		t.Helper()
		state := standingAt(0)
		r.check(p.Publish(state))
		if p.Status() != relay.Closed || p.ID() != 0 || p.Lobby() != (relay.Lobby{}) || len(p.Players())+len(p.Proxies(state.Bodies, nil)) > 0 ||
			p.Sample(1, state) || !errors.Is(p.Send(relay.Everyone, nil), relay.ErrNoHost) || p.Telemetry().Players != 1 {
			t.Errorf("the peer is %s, with %+v", p.Status(), p.Telemetry())
		}
		if p.Publish(standingAt(math.NaN())) == nil || p.Telemetry().Refused != 1 {
			t.Error("a state that is not finite should be refused, and counted")
		}
	}
	if offline(); p.Err() != nil {
		t.Errorf("a peer that was never online has the error %v", p.Err())
	}
	r.check(p.Create(t.Context(), r.provider, relay.LobbyOptions{ServerHosts: true}))
	r.meet(p, r.join(relay.Options{}, p.Lobby().Code))
	r.check(r.Close())
	r.until("the peer is offline", func() bool { return p.Status() == relay.Closed })
	if offline(); codeOf(p.Err()) != "host_left" {
		t.Errorf("the error is %v", p.Err())
	}
}

func TestADirectGameNeedsNoServerAndEndsWithItsHost(t *testing.T) {
	r := start(t)
	r.check(r.Close())
	host, a, b := r.peer(relay.Options{}), r.peer(relay.Options{}), r.peer(relay.Options{})
	invitation, err := host.HostDirect(relay.DirectOptions{MaxPlayers: 3})
	r.check(err)
	mall := park
	mall.Map = "mall"
	if err := r.peer(relay.Options{Game: mall}).JoinDirect(t.Context(), invitation); codeOf(err) != "map_mismatch" {
		t.Errorf("another map gives %v", err)
	}
	r.check(errors.Join(a.JoinDirect(t.Context(), invitation), b.JoinDirect(t.Context(), " "+invitation+"\n")))
	r.meet(host, a, b)
	wrongTicket := invitation[:len(invitation)-8] + "AAAAAAAA"
	for text, code := range map[string]string{invitation: "lobby_full", invitation[:len(invitation)-1]: "bad_invitation", wrongTicket: "unreachable"} {
		if err := r.peer(relay.Options{}).JoinDirect(t.Context(), text); codeOf(err) != code {
			t.Errorf("%s gives %v, want %s", text, err, code)
		}
	}
	host.Leave()
	r.until("the guests are offline", func() bool { return codeOf(a.Err()) == "host_left" && codeOf(b.Err()) == "host_left" })
	if invitation, err = a.HostDirect(relay.DirectOptions{PublicAddr: "play.example.com:9"}); !strings.HasPrefix(invitation, "sametick://play.example.com:9/") {
		t.Errorf("the invitation is %s, with %v", invitation, err)
	}
	if _, err = b.HostDirect(relay.DirectOptions{PublicAddr: "host:port"}); err == nil || b.Status() != relay.Closed {
		t.Errorf("a bad address gives %v", err)
	}
}

// cuttable is a provider behind a cable that can be pulled.
type cuttable struct {
	relay.Provider
	cut atomic.Bool
}

type cuttableConn struct {
	relay.Conn
	cut *atomic.Bool
}

func (c *cuttable) wrap(grant relay.Grant, err error) (relay.Grant, error) {
	grant.Conn = cuttableConn{grant.Conn, &c.cut}
	return grant, err
}

func (c *cuttable) Create(ctx context.Context, game relay.Game, options relay.LobbyOptions) (relay.Grant, error) {
	return c.wrap(c.Provider.Create(ctx, game, options))
}

func (c *cuttable) Join(ctx context.Context, game relay.Game, options relay.JoinOptions) (relay.Grant, error) {
	if c.cut.Load() {
		return relay.Grant{}, errors.New("no route")
	}
	return c.wrap(c.Provider.Join(ctx, game, options))
}

func (c cuttableConn) Send(packet []byte) {
	if !c.cut.Load() {
		c.Conn.Send(packet)
	}
}

func (c cuttableConn) Receive() ([]byte, error) {
	for {
		if packet, err := c.Conn.Receive(); err != nil || !c.cut.Load() {
			return packet, err
		}
	}
}

func TestAHostThatIsCutOffAndComesBackLeavesOneHost(t *testing.T) {
	r := start(t)
	cable, old := &cuttable{Provider: r.provider}, r.peer(relay.Options{ForwardOnly: true})
	r.check(old.Create(t.Context(), cable, relay.LobbyOptions{}))
	code := old.Lobby().Code
	a, b := r.join(relay.Options{}, code), r.join(relay.Options{}, code)
	r.meet(old, a, b)
	hosts := func() int {
		return len(slices.DeleteFunc(slices.Clone(r.peers), func(p *relay.Peer) bool { return !p.Hosting() }))
	}
	cable.cut.Store(true)
	r.until("another hosts", func() bool { return a.Hosting() || b.Hosting() })
	cable.cut.Store(false)
	r.until("one host remains", func() bool {
		return hosts() == 1 && old.Status() == relay.Connected && !old.Hosting() && old.HostID() == b.HostID()
	})
	if r.meet(old, a, b); old.Lobby().Code != code {
		t.Errorf("the code went from %s to %s", code, old.Lobby().Code)
	}
}

func TestAPeerWhoseUDPIsBlockedKeepsItsSeatOverWebSocket(t *testing.T) {
	r := start(t)
	p := r.peer(relay.Options{})
	r.check(p.Create(t.Context(), relay.Server{URLs: []string{r.withoutUDP()}}, relay.LobbyOptions{MaxPlayers: 1}))
	if p.ID() != 1 || r.Stats().Lobbies != 1 {
		t.Errorf("the id is %d, in %d lobbies", p.ID(), r.Stats().Lobbies)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	r := start(t)
	for says, options := range map[string]relay.Options{
		"Game.Name is empty": {},
		"name is 65 bytes":   {Game: park, Name: strings.Repeat("n", 65)},
		"1 radii for 2":      {Game: park, Radii: []float64{1}},
	} {
		if _, err := relay.New(options); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, want %q", err, says)
		}
	}
	for says, lobby := range map[string]relay.LobbyOptions{"maxPlayers is 65": {MaxPlayers: 65}, "must be UTF-8": {Name: "\xff"}} {
		if err := r.peer(relay.Options{}).Create(t.Context(), r.provider, lobby); codeOf(err) != "bad_request" || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, want %q", err, says)
		}
	}
}

package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/internal/transport/udp"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// answer is either reply to a join request.
type answer struct {
	seats.Grant
	seats.Refusal
	status int
}

func post(t testing.TB, s http.Handler, origin, body string) (a answer) {
	request, recorder := httptest.NewRequest(http.MethodPost, "http://play.test/join", strings.NewReader(body)), httptest.NewRecorder()
	if origin != "" {
		request.Header.Set("Origin", origin)
	}
	s.ServeHTTP(recorder, request)
	if err := json.Unmarshal(recorder.Body.Bytes(), &a); err != nil || recorder.Header().Get("Content-Type") != "application/json" {
		t.Errorf("the answer %q is not JSON: %v", recorder.Body, err)
	}
	a.status = recorder.Code
	return a
}

// request is a join request of this protocol, with more members.
func request(members string) string {
	return fmt.Sprintf(`{%s"protocol":%d}`, strings.TrimPrefix(members+",", ","), netcode.Protocol)
}

func ask(t testing.TB, s http.Handler, members string) answer {
	return post(t, s, "", request(members))
}

func seating(name string, players int) server.Game {
	return servertest.Game{Settings: room.Config{MaxPlayers: players, Version: "2"}}.Offer(name)
}

// withoutSockets is a server that can run in virtual time.
func withoutSockets(t testing.TB, games ...server.Game) *server.Server {
	s, err := server.New(server.Options{Games: games, MaxRooms: 4, Portable: true, Logger: slog.New(slog.NewTextHandler(io.Discard, nil))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestRoomsFillInTurnAndAFreedSeatIsUsedFirst(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{Games: []server.Game{seating("duel", 2)}})
	a, b, c := rig.Join(client.Options{}), rig.Join(client.Options{}), rig.Join(client.Options{})
	if a.Room() != b.Room() || c.Room() == a.Room() {
		t.Fatalf("three players are in %v, %v and %v", a.Room(), b.Room(), c.Room())
	}
	a.Leave()
	rig.Until("the seat is free", func() bool { return rig.Stats().Players == 2 })
	if d := rig.Join(client.Options{}); d.Room() != b.Room() || d.ID() == a.ID() || d.Players()[0].ID != d.ID() {
		t.Errorf("the next is %s in %v, among %v; want a new id in seat 1 of %v", d.ID(), d.Room(), d.Players(), b.Room())
	}
}

func TestRacingJoinsNeverOverfillARoomOrOpenOneTooMany(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{Games: []server.Game{seating("trio", 3)}})
	sessions := make([]*client.Session, 12)
	var racers sync.WaitGroup
	for i := range sessions {
		racers.Go(func() {
			var err error
			if sessions[i], err = client.Connect(t.Context(), client.Options{URLs: []string{rig.URL}}); err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(sessions[i].Leave)
		})
	}
	if racers.Wait(); t.Failed() {
		return
	}
	sizes := map[client.Room]int{}
	for _, s := range sessions {
		sizes[s.Room()]++
	}
	if got := slices.Collect(maps.Values(sizes)); !slices.Equal(got, []int{3, 3, 3, 3}) {
		t.Errorf("twelve players filled rooms of %v", got)
	}
}

func TestGamesThatRaceForTheLastRoomDoNotBothGetIt(t *testing.T) {
	t.Parallel()
	var armed atomic.Bool
	var inside, racers sync.WaitGroup
	meeting := func(name string) server.Game {
		return server.Game{Name: name, New: func() room.Game {
			if armed.Load() {
				inside.Done()
				inside.Wait()
			}
			return &servertest.Game{}
		}}
	}
	rig := servertest.Start(t, server.Options{Games: []server.Game{meeting("a"), meeting("b")}, MaxRooms: 1})
	inside.Add(2)
	armed.Store(true)
	statuses := make([]int, 2)
	for i, game := range []string{`"game":"a"`, `"game":"b"`} {
		racers.Go(func() { statuses[i] = ask(t, rig, game).status })
	}
	racers.Wait()
	if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 503}) {
		t.Errorf("the answers are %v", statuses)
	}
}

func TestARoomIsFoundByIDCodeKeyOrGame(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{Games: []server.Game{seating("first", 16), seating("second", 16)}})
	private := rig.Join(client.Options{Game: "second", Key: "friends"}).Room()
	open := rig.Join(client.Options{Game: "second"}).Room()
	first := rig.Join(client.Options{}).Room()
	sameKey := rig.Join(client.Options{Key: "friends"}).Room()
	if rooms := map[client.Room]bool{private: true, open: true, first: true, sameKey: true}; len(rooms) != 4 {
		t.Fatalf("two games, with and without a key, share %v", rooms)
	}
	for _, c := range []struct {
		options client.Options
		want    client.Room
	}{
		{client.Options{Room: private.ID}, private},
		{client.Options{Room: private.Code, Game: "second"}, private},
		{client.Options{Room: strings.ToLower(private.Code)}, private},
		{client.Options{Game: "second", Key: "friends"}, private},
		{client.Options{Room: "second"}, open},
		{client.Options{Game: "first", Version: "2"}, first},
	} {
		if got := rig.Join(c.options).Room(); got != c.want {
			t.Errorf("%+v joined %v, want %v", c.options, got, c.want)
		}
	}
	if _, err := rig.Try(client.Options{Game: "first", Room: private.Code}); servertest.Code(err) != "unknown_room" {
		t.Errorf("another game's code gave %v", err)
	}
}

func TestEachRefusalHasItsStatusCodeAndReason(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{Games: []server.Game{seating("solo", 1)}, MaxRooms: 2})
	ann, gone := rig.Join(client.Options{Key: "k"}), rig.Join(client.Options{})
	check := func(body string, status int, code, says string) {
		t.Helper()
		if a := post(t, rig, "", body); a.status != status || a.Code != code || !strings.Contains(a.Message, says) || a.Ticket != "" {
			t.Errorf("%.60s gave %d %v, want %d %s with %q", body, a.status, a.Refusal, status, code, says)
		}
	}
	check(``, 400, "bad_request", "JSON")
	check(`{"protocol":`, 400, "bad_request", "JSON")
	check(`[]`, 400, "bad_request", "it cannot be a JSON array")
	check(request(`"name":5`), 400, "bad_request", "name cannot be a JSON number")
	check(request(``)+`junk`, 400, "bad_request", "JSON")
	check(request(``)+strings.Repeat(" ", 16384), 400, "bad_request", "16384 bytes")
	check(request(`"name":"`+strings.Repeat("é", 33)+`"`), 400, "bad_request", "66 bytes long; the limit is 64")
	check(request(`"key":"`+strings.Repeat("k", 257)+`"`), 400, "bad_request", "the limit is 256")
	check(`{"protocol":999}`, 400, "protocol_mismatch", fmt.Sprint("protocol 999 and the server ", netcode.Protocol))
	check(request(`"key":"k","version":"1"`), 400, "version_mismatch", `version "1" of the game, and the server runs "2"`)
	check(request(`"game":"sole"`), 404, "unknown_game", `did you mean "solo"`)
	check(request(`"room":"NOSUCH"`), 404, "unknown_room", "NOSUCH")
	check(request(`"resume":"guess"`), 404, "unknown_seat", "join afresh")
	check(request(`"key":"k"`), 409, "room_full", "taken")
	check(request(`"room":"`+ann.Room().Code+`"`), 409, "room_full", "taken")
	check(request(``), 503, "unavailable", "no space")

	gone.Leave()
	rig.Until("a room closes", func() bool { return strings.Contains(rig.Log(), "room closed") })
	check(request(`"resume":"`+gone.ResumeToken()+`"`), 410, "left", "you left")
	check(request(`"version":"1"`), 400, "version_mismatch", "reload")
	if stats := rig.Stats(); stats.Rooms != 1 || stats.Players != 1 {
		t.Errorf("the refusals left %+v", stats)
	}
	rig.Join(client.Options{})
}

func TestOriginsNarrowWhichPagesMayPlay(t *testing.T) {
	t.Parallel()
	narrow := servertest.Start(t, server.Options{Origins: []string{"https://Good.test:443"}})
	open := servertest.Start(t, server.Options{})
	for origin, want := range map[string]int{
		"": 200, "https://good.test": 200, "https://play.test": 200,
		"http://good.test": 403, "https://good.test.bad.test": 403, "null": 403,
	} {
		if a := post(t, narrow, origin, request("")); a.status != want || (a.Code == "origin") != (want == 403) {
			t.Errorf("%q got %d %v, want %d", origin, a.status, a.Refusal, want)
		}
		if a := post(t, open, origin, request("")); a.status != http.StatusOK {
			t.Errorf("%q got %d from a server without origins", origin, a.status)
		}
	}
	for route, want := range map[[2]string]int{{http.MethodGet, "/connect"}: 403, {http.MethodOptions, "/join"}: 204} {
		r, w := httptest.NewRequest(route[0], route[1], nil), httptest.NewRecorder()
		r.Header.Set("Origin", "https://bad.test")
		if narrow.ServeHTTP(w, r); w.Code != want || w.Header().Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%v got %d with %v, want %d that a page can read", route, w.Code, w.Header(), want)
		}
	}
}

func TestATicketAdmitsOneConnection(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	grant := ask(t, rig, "")
	ticket, err := seats.ParseTicket(grant.Ticket)
	if err != nil {
		t.Fatal(err)
	}
	address := "ws" + strings.TrimPrefix(rig.URL, "http") + "/" + grant.WebSocket
	pipe, err := websocket.Dial(t.Context(), address, ticket, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if _, err := websocket.Dial(t.Context(), address, ticket, nil); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("a second use on WebSocket gave %v", err)
	}
	if _, err := udp.Dial(t.Context(), fmt.Sprint("127.0.0.1:", grant.UDP.Port), grant.UDP.Key, ticket); err == nil {
		t.Error("a second use on UDP connected")
	}
	if _, err := pipe.Receive(); err != nil {
		t.Errorf("the first connection ended: %v", err)
	}
}

func TestARoomWhoseTicketIsNeverUsedCloses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := withoutSockets(t, seating("solo", 1))
		grant := ask(t, s, "")
		if time.Sleep(9 * time.Second); s.Stats().Rooms != 1 || s.Stats().Players != 1 {
			t.Errorf("while the ticket is good there are %+v", s.Stats())
		}
		if time.Sleep(3 * time.Second); s.Stats().Rooms != 0 {
			t.Errorf("after it there are %+v", s.Stats())
		}
		if a := ask(t, s, `"resume":"`+grant.Resume+`"`); a.Code != "unknown_seat" {
			t.Errorf("resuming gave %+v", a)
		}
	})
}

func FuzzJoinRequest(f *testing.F) {
	for _, members := range []string{``, `"game":"b","key":"k","name":"\u0000"`, `"room":"a","version":"1"`, `"resume":"x","link":-1`} {
		f.Add(request(members))
	}
	f.Add(`{"protocol":1e99}`)
	f.Fuzz(func(t *testing.T, body string) {
		synctest.Test(t, func(t *testing.T) {
			s := withoutSockets(t, seating("a", 1), seating("b", 2))
			a := post(t, s, "", body)
			if _, err := seats.ParseTicket(a.Ticket); a.status == http.StatusOK && (err != nil || s.Stats().Players != 1) {
				t.Errorf("the grant is %+v, with %+v", a, s.Stats())
			}
			if a.status != http.StatusOK && (a.status/100 != 4 || a.Code == "" || a.Message == "" || s.Stats().Rooms != 0) {
				t.Errorf("the refusal is %+v, with %+v", a, s.Stats())
			}
		})
	})
}

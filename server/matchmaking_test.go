package server_test

import (
	"encoding/json"
	"fmt"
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
	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/redistest"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/lobby/redis"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// fleet is one server, or several nodes. The first runs every player's frames.
type fleet struct {
	*servertest.Rig
	nodes []*servertest.Rig
	turn  atomic.Int64
}

func startFleet(t *testing.T, shared directory.Shared) *fleet {
	options := server.Options{Lobbies: &server.Lobbies{}, MaxLoad: 1, Authenticate: knowing(map[string]server.Identity{
		"ann": {UID: "u1"}, "sent": {UID: "u2", Room: "match", Data: map[string]int{"rank": 7}, Options: rules{Mode: "ranked"}}, "poser": {UID: "guest:x"},
	})}
	f := &fleet{}
	for len(f.nodes) == 0 || shared != nil && len(f.nodes) < 3 {
		if shared != nil {
			options.Node = &server.Node{Directory: shared}
		}
		f.nodes = append(f.nodes, startLeague(t, options))
	}
	f.Rig = f.nodes[0]
	f.Until("the nodes know each other", func() bool { return shared == nil || f.sum(func(s server.Stats) int { return s.Nodes }) == 9 })
	return f
}

func openRedis(t *testing.T, url string) directory.Shared {
	shared, err := redis.Open(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = shared.Close() })
	return shared.(directory.Shared)
}

func eachDirectory(t *testing.T, test func(t *testing.T, f *fleet)) {
	t.Parallel()
	t.Run("memory", func(t *testing.T) { t.Parallel(); test(t, startFleet(t, &directory.Memory{})) })
	t.Run("redis", func(t *testing.T) { t.Parallel(); test(t, startFleet(t, openRedis(t, redistest.Start(t).URL))) })
}

func eachFleet(t *testing.T, test func(t *testing.T, f *fleet)) {
	eachDirectory(t, test)
	t.Run("alone", func(t *testing.T) { t.Parallel(); test(t, startFleet(t, nil)) })
}

// next is each node's address in turn.
func (f *fleet) next() []string { return []string{f.nodes[int(f.turn.Add(1))%len(f.nodes)].URL} }

func (f *fleet) try(options client.Options) (*servertest.Player, error) {
	options.URLs = f.next()
	return f.Try(options)
}

func (f *fleet) join(options client.Options) *servertest.Player {
	options.URLs = f.next()
	return f.Join(options)
}

func (f *fleet) sum(figure func(server.Stats) int) (sum int) {
	for _, node := range f.nodes {
		sum += figure(node.Stats())
	}
	return sum
}

func (f *fleet) home(p *servertest.Player) (*servertest.Rig, server.Room) {
	for _, node := range f.nodes {
		for _, r := range node.Rooms() {
			if r.ID == p.Room().ID {
				return node, r
			}
		}
	}
	return nil, server.Room{}
}

func (f *fleet) lock(t *testing.T, p *servertest.Player) {
	home, _ := f.home(p)
	tell(t, home, p.Room().ID, "lock", nil)
	f.Until("the room is locked", func() bool { _, r := f.home(p); return r.Locked })
}

// race joins many at once, and returns the room of each, or the code of their refusal.
func (f *fleet) race(t *testing.T, players int, options func(i int) client.Options) []string {
	rooms := make([]string, players)
	var racers sync.WaitGroup
	for i := range rooms {
		racers.Go(func() {
			o := options(i)
			o.URLs = f.next()
			session, err := client.Connect(t.Context(), o)
			if rooms[i] = servertest.Code(err); err == nil {
				rooms[i] = session.Room().ID
				t.Cleanup(session.Leave)
			}
		})
	}
	racers.Wait()
	return rooms
}

func tally(texts []string) map[string]int {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	return counts
}

func TestRacingJoinsThroughAnyNodeFillRoomsExactly(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		matched := tally(f.race(t, 9, func(int) client.Options { return client.Options{Options: rules{Seats: 3}} }))
		if got := slices.Collect(maps.Values(matched)); !slices.Equal(got, []int{3, 3, 3}) {
			t.Errorf("nine players got %v", matched)
		}
		keyed := tally(f.race(t, 7, func(int) client.Options { return client.Options{Key: "k", Options: rules{Seats: 3}} }))
		if len(keyed) != 2 || keyed["room_full"] != 4 {
			t.Errorf("seven players of one key got %v", keyed)
		}
	})
}

func TestRoomsAreListedAndFoundButPrivateOnesOnlyByCode(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		private := f.join(client.Options{Private: true, Options: rules{"duel", 4}}).Room()
		f.join(client.Options{Key: "k"})
		var want, got []string
		for _, mode := range []string{"duel", "brawl", "duel", "duel"} {
			if r := f.join(client.Options{Options: rules{mode, 1}}).Room(); mode == "duel" {
				want = append(want, fmt.Sprint(r.ID, r.Code, ` league 1/1 {"mode":"duel"}`))
			}
		}
		for after, pages := "", 0; pages == 0 || after != ""; pages++ {
			page, err := client.ListRooms(t.Context(), client.ListOptions{URLs: f.next(), Filter: map[string]string{"mode": "duel"}, Limit: 2, After: after})
			if after = page.Next; err != nil || len(page.Rooms) != 2-pages {
				t.Fatalf("page %d is %+v, %v", pages, page, err)
			}
			for _, r := range page.Rooms {
				got = append(got, fmt.Sprintf("%s%s %s %d/%d %s", r.ID, r.Code, r.Game, r.Players, r.MaxPlayers, jsonOf(r.Metadata)))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the list is %q, want %q", got, want)
		}
		for i := range 3 {
			found, err := client.FindRoom(t.Context(), private.Code, client.ListOptions{URLs: f.next()})
			if err != nil || found.ID != private.ID || found.Players != i+1 {
				t.Errorf("the code found %+v, %v", found, err)
			}
			if friend := f.join(client.Options{Room: private.Code}); friend.Room() != private {
				t.Errorf("the code led to %v", friend.Room())
			}
		}
		_, err := client.FindRoom(t.Context(), "NOSUCH", client.ListOptions{URLs: f.next()})
		wantRefusal(t, err, "unknown_room", "NOSUCH")
		_, err = client.ListRooms(t.Context(), client.ListOptions{URLs: f.next(), Limit: 101})
		wantRefusal(t, err, "bad_request", "from 1 to 100")
	})
}

func TestAPartyIsSeatedTogetherInSeatsKeptForIt(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		four := rules{Seats: 4}
		member := func(key string, size int) client.Options {
			return client.Options{Options: four, Party: &client.Party{Key: key, Size: size}}
		}
		first := f.join(client.Options{Options: four}).Room()
		leader, stranger := f.join(member("trio", 3)).Room(), f.join(client.Options{Options: four}).Room()
		_, err := f.try(client.Options{Room: first.Code})
		wantRefusal(t, err, "room_full", "taken")
		if leader != first || stranger == first || f.join(member("trio", 3)).Room() != first || f.join(member("trio", 3)).Room() != first {
			t.Errorf("the party began in %v and a stranger in %v; the first room is %v", leader, stranger, first)
		}
		rooms := f.race(t, 8, func(i int) client.Options { return member(fmt.Sprint(i/4), 4) })
		if len(tally(rooms[:4])) != 1 || len(tally(rooms[4:])) != 1 || len(tally(append(rooms, stranger.ID))) != 3 {
			t.Errorf("two racing parties of four got %v", rooms)
		}
		_, err = f.try(member("crowd", 5))
		wantRefusal(t, err, "room_full", "a party of 5 does not fit a room of 4")
		_, err = f.try(member("", 2))
		wantRefusal(t, err, "bad_request", "a party needs a key")
	})
}

func TestASecondLoginSupersedesTheFirst(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		ann := f.join(client.Options{Auth: "ann", Options: rules{Seats: 2}})
		bob := f.join(client.Options{})
		f.join(client.Options{Auth: "ann", Room: ann.Room().ID, Spectate: true})
		f.Echo(ann, "watching is no login")

		again := f.join(client.Options{Auth: "ann"})
		f.Ends(ann, "superseded")
		f.Until("the game hears why", func() bool { return slices.Equal(bob.Gone, []string{"superseded"}) })
		if again.Room() != bob.Room() || again.ID() == ann.ID() {
			t.Errorf("in a full room the second login is %s in %v", again.ID(), again.Room())
		}

		f.lock(t, bob)
		third := f.join(client.Options{Auth: "ann", Room: bob.Room().Code})
		if f.Ends(again, "superseded"); third.ID() != again.ID() {
			t.Errorf("in a locked room %s was followed by %s", again.ID(), third.ID())
		}
		_, err := f.try(client.Options{Resume: again.ResumeToken()})
		wantRefusal(t, err, "superseded", "signed in somewhere else")

		elsewhere := f.join(client.Options{Auth: "ann", Key: "other"})
		f.Ends(third, "superseded")
		f.Echo(elsewhere, "here now")
		here, _ := f.home(elsewhere)
		if there, _ := f.home(bob); here == there && len(f.nodes) > 1 {
			t.Error("the two rooms are on one node")
		}
		_, err = f.try(client.Options{Auth: "poser"})
		wantRefusal(t, err, "unauthorized", "guest:")
	})
}

func TestSeatsKeptForAPartyAreFreedAfterFifteenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := withoutSockets(t, seating("trio", 3))
		ask(t, s, `"key":"k","party":{"key":"p","size":2}`)
		var got []int
		// Nobody connects, so each promise lapses after ten seconds.
		for _, wait := range []time.Duration{8, 0, 4, 0, 5} {
			time.Sleep(wait * time.Second)
			got = append(got, ask(t, s, `"key":"k"`).status)
		}
		if !slices.Equal(got, []int{200, 409, 200, 409, 200}) {
			t.Errorf("strangers got %v", got)
		}
	})
}

func FuzzAQueryOfTheRoomsIsAnsweredOrRefused(f *testing.F) {
	for _, seed := range []string{`{}`, `{"room":"x"}`, `{"filter":{"a":[1]},"limit":1,"after":"zz"}`, `{"limit":-1}`, `{"filter":3}`, `[`} {
		f.Add(seed)
	}
	s := withoutSockets(f, seating("duel", 2))
	ask(f, s, "")
	f.Fuzz(func(t *testing.T, body string) {
		answer := httptest.NewRecorder()
		s.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/rooms", strings.NewReader(body)))
		if !json.Valid(answer.Body.Bytes()) || answer.Code >= 500 {
			t.Errorf("got %d %s", answer.Code, answer.Body)
		}
	})
}

// bouncer locks its room in the tick that seats a second player.
type bouncer struct{ servertest.Game }

func (g *bouncer) OnJoin(ctx *room.Ctx, p *room.Player) {
	g.Game.OnJoin(ctx, p)
	ctx.Lock(len(ctx.Players) == 2)
}

func TestAMatchmadePlayerWhoLosesARaceWithALockGetsAnotherRoom(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{Games: []server.Game{{Name: "pairs", New: func() room.Game { return &bouncer{} }}}})
	for name, named := range map[string]bool{"any room": false, "that room": true} {
		first := rig.Join(client.Options{})
		options := client.Options{Transport: client.WebSocket, HTTPClient: beforeConnecting(func() { rig.Join(client.Options{}) })}
		if named {
			options.Room = first.Room().ID
		}
		switch late, err := rig.Try(options); {
		case named:
			wantRefusal(t, err, "room_locked", "locked")
		case err != nil || late.Room() == first.Room():
			t.Fatalf("%s: got %v", name, err)
		default:
			rig.Join(client.Options{}) // which locks that room too
			rig.Until("both are locked", func() bool { return !slices.ContainsFunc(rig.Rooms(), func(r server.Room) bool { return !r.Locked }) })
		}
	}
}

package server_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/redistest"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// beforeConnecting is a client that runs something between its first grant and its connection.
func beforeConnecting(run func()) *http.Client {
	var once sync.Once
	return &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
		if r.Method == http.MethodPost {
			defer once.Do(run)
		}
		return http.DefaultTransport.RoundTrip(r)
	})}
}

func TestRacingNewRoomsAreSpreadEvenly(t *testing.T) {
	eachDirectory(t, func(t *testing.T, f *fleet) {
		f.race(t, 9, func(i int) client.Options { return client.Options{Key: fmt.Sprint(i)} })
		for _, node := range f.nodes {
			// A room may count twice for a moment, as placed and as open.
			if rooms := node.Stats().Rooms; rooms < 2 || rooms > 4 {
				t.Errorf("a node has %d of the nine rooms", rooms)
			}
		}
	})
}

func TestASeatResumesThroughEachNodeAndKeepsItsIdentity(t *testing.T) {
	eachDirectory(t, func(t *testing.T, f *fleet) {
		p := f.join(client.Options{Auth: "sent"})
		for _, transport := range []client.Transport{client.WebSocket, client.UDP, client.WebSocket} {
			back := f.join(client.Options{Resume: p.ResumeToken(), Transport: transport})
			if f.Echo(back, "back"); back.ID() != p.ID() || back.Room() != p.Room() {
				t.Errorf("%s resumed as %s in %v", p.ID(), back.ID(), back.Room())
			}
			again := f.join(client.Options{Auth: "sent"})
			if got := decoded[account](t, again.Private()); got != (account{UID: "u2", Rank: 7}) || decoded[standings](t, again.Shared()).Mode != "ranked" {
				t.Errorf("the game knows %+v, in %s", got, jsonOf(again.Shared()))
			}
			p = again
			f.next()
			f.next()
		}
	})
}

func TestAnyNodeListsAndSeatsInAnyLobby(t *testing.T) {
	eachDirectory(t, func(t *testing.T, f *fleet) {
		var codes []string
		for range 3 {
			codes = append(codes, askLobbies(f.Rig, "127.0.0.1", "create", "").Lobby.Code)
		}
		for _, node := range f.nodes {
			first := askLobbies(node, "127.0.0.1", "list", `,"limit":2`)
			var listed []string
			for _, l := range append(first.Lobbies, askLobbies(node, "127.0.0.1", "list", `,"after":"`+first.Next+`"`).Lobbies...) {
				listed = append(listed, l.Code)
			}
			if !slices.Equal(listed, codes) || node.Stats().Lobbies != 1 {
				t.Errorf("a node has %d lobbies and lists %v, want 1 and %v", node.Stats().Lobbies, listed, codes)
			}
		}
		game := relay.Game{Name: "skate", Layout: relay.Layout{Bodies: 1}}
		for i, code := range codes {
			grant, err := relay.Server{URLs: []string{f.URL}, Transport: []relay.Transport{"", relay.WebSocket, relay.UDP}[i]}.Join(t.Context(), game, relay.JoinOptions{Code: code})
			if err != nil || grant.Lobby.Players != 2 {
				t.Fatalf("the lobby %s gave %+v, %v", code, grant, err)
			}
			grant.Conn.Close()
		}
		if got := askLobbies(f.Rig, "127.0.0.1", "join", withCode("1234567890")); got.Code != "unknown_lobby" {
			t.Errorf("a wrong code gave %+v", got)
		}
	})
}

func TestForgedUsedAndOtherNodesTicketsAndTokensAreRefused(t *testing.T) {
	eachDirectory(t, func(t *testing.T, f *fleet) {
		opens := func(address, text string) bool {
			ticket, _ := seats.ParseTicket(text)
			pipe, err := websocket.Dial(t.Context(), strings.Replace(address, "http", "ws", 1), ticket, http.DefaultClient)
			if err == nil {
				pipe.Close()
			}
			return err == nil
		}
		a, b := ask(t, f, `"key":"a"`), ask(t, f, `"key":"b"`)
		if a.WebSocket == b.WebSocket {
			t.Fatalf("both rooms are at %s", a.WebSocket)
		}
		got := []bool{opens(b.WebSocket, a.Ticket), opens(a.WebSocket, strings.Repeat("A", 22)), opens(a.WebSocket, a.Ticket), opens(a.WebSocket, a.Ticket)}
		if !slices.Equal(got, []bool{false, false, true, false}) {
			t.Errorf("another room's ticket, a forged one, the right one and the same again gave %v", got)
		}
		nodeA, _, _ := strings.Cut(a.Resume, ".")
		_, secretB, _ := strings.Cut(b.Resume, ".")
		for _, node := range f.nodes {
			for _, token := range []string{nodeA + "." + secretB, secretB, "aaaaaaaaaa." + secretB, nodeA + ".", a.Ticket} {
				if got := ask(t, node, fmt.Sprintf(`"resume":%q`, token)); got.Code != "unknown_seat" {
					t.Errorf("the token %s gave %+v", token, got)
				}
			}
			if got := ask(t, node, fmt.Sprintf(`"resume":%q,"key":"b"`, a.Resume)); got.WebSocket != a.WebSocket || got.Resume != a.Resume {
				t.Errorf("a token that asked for another room gave %+v", got)
			}
		}
	})
}

func TestANodeAnswersOnlyCallsThatAnotherSealedForItAndEachOnce(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).URL
	calls := make(chan []byte, 100)
	var second *servertest.Rig
	tap := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		calls <- body
		r.Body = io.NopCloser(bytes.NewReader(body))
		second.ServeHTTP(w, r)
	}))
	second = startLeague(t, server.Options{Node: &server.Node{Directory: openRedis(t, url), URL: "http://" + tap.Listener.Addr().String()}})
	tap.Start()
	defer tap.Close()
	first := startLeague(t, server.Options{Node: &server.Node{Directory: openRedis(t, url)}})
	if _, err := client.ListRooms(t.Context(), client.ListOptions{URLs: []string{first.URL}}); err != nil || len(calls) != 1 {
		t.Fatalf("the list took %d calls: %v", len(calls), err)
	}
	call := <-calls
	changed := slices.Clone(call)
	changed[0]++
	for _, node := range []*servertest.Rig{first, second} {
		for name, body := range map[string][]byte{"old": call, "changed": changed, "plain": []byte(`{"Supersede":"u1"}`), "empty": nil} {
			answer := httptest.NewRecorder()
			if node.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/node", bytes.NewReader(body))); answer.Code != http.StatusForbidden {
				t.Errorf("the %s call gave %d", name, answer.Code)
			}
		}
	}
}

func TestJoinsGoOnWhileRedisIsAway(t *testing.T) {
	t.Parallel()
	store := redistest.Start(t)
	f := startFleet(t, openRedis(t, store.URL))
	ann := f.join(client.Options{Key: "k", Auth: "ann"})
	store.Kill()
	for range f.nodes {
		if got := f.join(client.Options{Key: "k"}).Room(); got != ann.Room() {
			t.Errorf("the key led to %v, want %v", got, ann.Room())
		}
	}
	f.Echo(f.join(client.Options{Auth: "ann"}), "a new room")
	f.Ends(ann, "superseded")
}

func TestADrainingNodeTakesNoNewRoomsAndLetsItsMatchesEnd(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		ann := f.join(client.Options{})
		home, _ := f.home(ann)
		over, cancel := context.WithCancel(t.Context())
		if cancel(); !errors.Is(home.Drain(over), context.Canceled) {
			t.Error("a drain ended before the match")
		}
		for _, options := range []client.Options{{}, {Key: "a"}, {Private: true}} {
			if p, err := f.try(options); len(f.nodes) == 1 {
				wantRefusal(t, err, "unavailable", "shutting down")
			} else if err != nil || p.Room() == ann.Room() || home.Stats().Rooms != 1 {
				t.Errorf("%+v gave %v, and the draining node has %+v", options, err, home.Stats())
			}
		}
		friend := f.join(client.Options{Room: ann.Room().Code})
		f.Echo(friend, "just in time")
		ann.Leave()
		friend.Leave()
		if err := home.Drain(t.Context()); err != nil || home.Stats().Rooms != 0 {
			t.Errorf("the drain gave %v, and left %+v", err, home.Stats())
		}
	})
}

// watched is a directory that tells of each renewal that it has answered.
type watched struct {
	directory.Shared
	answered func(asker string, living []directory.Node)
}

func (w watched) Renew(ctx context.Context, r directory.Renewal) ([]directory.Node, error) {
	living, err := w.Shared.Renew(ctx, r)
	w.answered(r.Node.ID, living)
	return living, err
}

func TestAHungNodeGetsANewRoomOnlyIfNoOtherTakesIt(t *testing.T) {
	t.Parallel()
	freed := make(chan struct{})
	defer close(freed)
	var mu sync.Mutex
	told := map[string]int{} // by node, how often that one hangs
	shared := watched{openRedis(t, redistest.Start(t).URL), func(asker string, living []directory.Node) {
		mu.Lock()
		defer mu.Unlock()
		if len(living) == 2 && living[0].Hung != living[1].Hung {
			told[asker]++
		}
	}}
	start := func(maxRooms int) *servertest.Rig {
		return servertest.Start(t, server.Options{MaxLoad: 1, MaxRooms: maxRooms, Lobbies: &server.Lobbies{}, Node: &server.Node{Directory: shared},
			Games: []server.Game{servertest.Game{Trap: func() { <-freed }}.Offer("game")}})
	}
	hung := start(0)
	victim := hung.Join(client.Options{})
	healthy := start(4)
	victim.Do("arm", nil)
	hung.Ends(victim, "fault")
	hung.Until("both nodes have taken the news in", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return len(told) == 2 && slices.Min(slices.Collect(maps.Values(told))) > 1
	})
	hung.Join(client.Options{})
	hung.Join(client.Options{Key: "a"})
	hung.Join(client.Options{Private: true, URLs: []string{healthy.URL}})
	askLobbies(hung, "127.0.0.1", "create", "")
	if got := healthy.Stats(); got.Rooms != 3 || got.Lobbies != 1 {
		t.Fatalf("the healthy node has %+v, and the hung one %+v", got, hung.Stats())
	}
	if hung.Echo(hung.Join(client.Options{Key: "b"}), "the other is full"); hung.Stats().Rooms != 1 {
		t.Errorf("the hung node has %+v", hung.Stats())
	}
}

// heavy takes most of each tick, without using a processor.
type heavy struct{ servertest.Game }

func (*heavy) Step(*room.Ctx) { time.Sleep(9 * time.Millisecond) }

func TestAnOverloadedServerRefusesNewRoomsUntilItsLoadFalls(t *testing.T) {
	t.Parallel()
	// So low a limit is reached on any number of cores.
	rig := servertest.Start(t, server.Options{MaxLoad: 0.002, Games: []server.Game{{Name: "heavy", New: func() room.Game { return &heavy{} }}}})
	ann := rig.Join(client.Options{})
	rig.Until("the load shows", func() bool { return rig.Stats().Load > 0.003 })
	_, err := rig.Try(client.Options{Key: "new"})
	wantRefusal(t, err, "unavailable", "too busy")
	bob := rig.Join(client.Options{})
	ann.Leave()
	bob.Leave()
	rig.Until("the load falls", func() bool { return rig.Stats().Load == 0 })
	rig.Join(client.Options{Key: "new"})
}

func TestLobbiesCountTowardsOverload(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{MaxLoad: 1e-9, Lobbies: &server.Lobbies{}})
	made := askLobbies(rig, "127.0.0.1", "create", "")
	rig.Until("the load shows", func() bool { return rig.Stats().Load > 1e-9 })
	if a := askLobbies(rig, "127.0.0.1", "create", ""); !strings.Contains(a.Message, "too busy") {
		t.Errorf("another lobby gets %d %v", a.status, a.Refusal)
	}
	if err := rig.Kick(made.Lobby.Code, fmt.Sprint(made.ID), ""); err != nil {
		t.Fatal(err)
	}
	rig.Until("the load falls", func() bool { return rig.Stats().Load == 0 })
}

func TestGuessesThatRaceLearnNoUnlistedCodeOfAnotherNode(t *testing.T) {
	t.Parallel()
	var other *servertest.Rig
	shared := &directory.Memory{}
	options := server.Options{PlayersPerAddress: 2, Lobbies: &server.Lobbies{}, MaxLoad: 1, Node: &server.Node{Directory: shared}}
	options.Authenticate = func(_ *http.Request, token string) (server.Identity, error) {
		if token == "slow" { // the wrong guesses overtake the right one
			untilRefused(func(n int) int { return askLobbies(other, crowdAddr, "join", withCode(fmt.Sprint(n))).status })
		}
		return server.Identity{}, nil
	}
	home := servertest.Start(t, options)
	code := withCode(askLobbies(home, "127.0.0.1", "create", `,"private":true`).Lobby.Code)
	options.Node = &server.Node{Directory: shared}
	other = servertest.Start(t, options)
	if a := askLobbies(other, crowdAddr, "join", code+`,"auth":"slow"`); a.Code != "too_many" {
		t.Errorf("the right guess gets %d %v", a.status, a.Refusal)
	}
}

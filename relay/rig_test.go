package relay_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"testing"

	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/server"
)

func TestMain(m *testing.M) {
	if url := os.Getenv(peerVariable); url != "" {
		os.Exit(playAsProcess(url, os.Args[1]))
	}
	servertest.Main(m)
}

var park = relay.Game{Name: "com.example.skate", Map: "park", Physics: "v1", Layout: relay.Layout{Bodies: 2, Anchors: 1}}

// rig is a server with lobbies, and peers that stand in a row, each a metre from the last.
type rig struct {
	*servertest.Rig
	t        *testing.T
	provider relay.Server
	peers    []*relay.Peer
	events   map[*relay.Peer][]relay.Event
}

func start(t *testing.T) *rig {
	t.Parallel()
	return rigOf(t, server.Options{})
}

func rigOf(t *testing.T, options server.Options) *rig {
	options.Lobbies, options.MaxLoad = &server.Lobbies{}, 1 // a busy machine is no reason to refuse
	r := &rig{Rig: servertest.Start(t, options), t: t, events: map[*relay.Peer][]relay.Event{}}
	r.provider = relay.Server{URLs: []string{r.URL}}
	return r
}

func (r *rig) peer(options relay.Options) *relay.Peer {
	r.t.Helper()
	if options.UDPAddr = "127.0.0.1:0"; options.Game == (relay.Game{}) {
		options.Game = park
	}
	p, err := relay.New(options)
	r.check(err)
	r.t.Cleanup(p.Leave)
	r.peers = append(r.peers, p)
	return p
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) create(options relay.Options, lobby relay.LobbyOptions) *relay.Peer {
	r.t.Helper()
	p := r.peer(options)
	r.check(p.Create(r.t.Context(), r.provider, lobby))
	return p
}

func (r *rig) join(options relay.Options, code string) *relay.Peer {
	r.t.Helper()
	p := r.peer(options)
	r.check(p.Join(r.t.Context(), r.provider, code))
	return p
}

func standingAt(x float64) *relay.State {
	state := park.Layout.NewState()
	state.Root.Position[0] = x
	for i := range state.Bodies {
		state.Bodies[i].Position = relay.Vec{x, float64(i)}
	}
	return state
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	r.Until(what, func() bool {
		for i, p := range r.peers {
			_ = p.Publish(standingAt(float64(i))) // some have another layout
			r.events[p] = append(r.events[p], p.Events()...)
		}
		return done()
	})
}

// meet waits until each of some peers has only these as its players, and draws the others where they stand.
func (r *rig) meet(peers ...*relay.Peer) {
	r.t.Helper()
	r.until("all see each other", func() bool {
		var state relay.State
		for _, viewer := range peers {
			for _, owner := range peers {
				if owner != viewer && (!viewer.Sample(owner.ID(), &state) || r.peers[int(state.Root.Position[0])] != owner) {
					return false
				}
			}
			if len(viewer.Players()) != len(peers) {
				return false
			}
		}
		return true
	})
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*relay.Error](err); ok {
		return refusal.Code
	}
	return ""
}

// withoutUDP is the server's address, with grants that name a UDP port which never answers.
func (r *rig) withoutUDP() string {
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	r.check(err)
	port := fmt.Appendf(nil, `"udp":{"port":%d`, silent.LocalAddr().(*net.UDPAddr).Port)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodPost {
			r.ServeHTTP(w, request)
			return
		}
		answer := httptest.NewRecorder()
		r.ServeHTTP(answer, request)
		w.WriteHeader(answer.Code)
		_, _ = w.Write(regexp.MustCompile(`"udp":\{"port":\d+`).ReplaceAll(answer.Body.Bytes(), port))
	}))
	r.t.Cleanup(func() {
		web.Close()
		_ = silent.Close()
	})
	return web.URL
}

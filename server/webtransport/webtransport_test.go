package webtransport_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sametick/sametick/client"
	dial "github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/webtransport"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func start(t *testing.T) *servertest.Rig {
	t.Parallel()
	return servertest.Start(t, server.Options{WebTransport: webtransport.At("127.0.0.1:0", nil)})
}

func TestASeatMovesBetweenAnyTwoTransports(t *testing.T) {
	rig := start(t)
	ann := rig.Join(client.Options{Name: "Ann", Transport: client.WebTransport, Dialer: dial.Dialer()})
	bob, id := rig.Join(client.Options{}), ann.ID()
	// Each ordered pair comes once.
	route := []client.Transport{client.UDP, client.WebSocket, client.WebTransport, client.WebSocket, client.UDP, client.WebTransport}
	var said []string
	for _, transport := range route {
		next := rig.Join(client.Options{Resume: ann.ResumeToken(), Transport: transport, Dialer: dial.Dialer()})
		rig.Ends(ann, "superseded")
		said = append(said, string(rune('a'+len(said)))+" on "+string(transport))
		if rig.Echo(next, said[len(said)-1]); next.ID() != id {
			t.Fatalf("on %s she is %s, and was %s", transport, next.ID(), id)
		}
		ann = next
	}
	rig.Until("Bob has heard it all", func() bool { return len(bob.Said) >= len(said) })
	if !slices.Equal(bob.Said, said) || len(bob.Gone) > 0 || rig.Stats().Players != 2 {
		t.Errorf("Bob heard %q and %q, among %d players", bob.Said, bob.Gone, rig.Stats().Players)
	}
}

func TestALinkFallsBackOnWebSocketAndComesBack(t *testing.T) {
	rig := start(t)
	proxy := rig.Proxy()
	proxy.WebTransport.Store(true)
	proxy.BlockUDP.Store(true)
	ann := rig.Join(client.Options{URLs: []string{proxy.URL}, Dialer: dial.Dialer()})
	if rig.Echo(ann, "on WebSocket"); rig.Stats().Players != 1 {
		t.Errorf("falling back took %d seats", rig.Stats().Players)
	}

	proxy.Cut()
	proxy.Mend()
	rig.Echo(ann, "on WebTransport")
	before, _ := proxy.Sent()
	rig.Until("her inputs go by QUIC", func() bool { sent, _ := proxy.Sent(); return len(sent) > len(before)+30 })

	proxy.BlockUDP.Store(true)
	if rig.Echo(ann, "on WebSocket again"); len(ann.Said) != 3 || ann.Telemetry().Reconnects < 2 || len(ann.Players()) != 1 {
		t.Errorf("she heard %q, with %+v", ann.Said, ann.Telemetry())
	}
}

// joinCount counts the requests that it makes.
type joinCount struct{ atomic.Int64 }

func (c *joinCount) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		c.Add(1)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestAServerThatDoesNotOfferIt(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	var joins joinCount
	if rig.Join(client.Options{Dialer: dial.Dialer(), HTTPClient: &http.Client{Transport: &joins}}); joins.Load() != 1 {
		t.Errorf("falling back took %d joins", joins.Load())
	}
	for want, options := range map[string]client.Options{
		"does not offer WebTransport": {Transport: client.WebTransport, Dialer: dial.Dialer()},
		"client/webtransport":         {Transport: client.WebTransport},
	} {
		if _, err := rig.Try(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

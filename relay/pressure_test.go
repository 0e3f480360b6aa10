package relay_test

import (
	"context"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/sametick/sametick/relay"
)

// stoppable is a socket whose writes wait while the test holds its lock.
type stoppable struct {
	net.Conn
	stop *sync.RWMutex
}

func (s stoppable) Write(p []byte) (int, error) {
	s.stop.RLock()
	defer s.stop.RUnlock()
	return s.Conn.Write(p)
}

func TestStateWaitsForAStalledWebSocketAndIsReplacedMeanwhile(t *testing.T) {
	r := start(t)
	var stop sync.RWMutex
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(ctx, network, addr)
		return stoppable{socket, &stop}, err
	}
	slow := r.peer(relay.Options{})
	r.check(slow.Create(t.Context(), relay.Server{URLs: []string{r.URL}, Transport: relay.WebSocket, HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}}},
		relay.LobbyOptions{ServerHosts: true}))
	other := r.join(relay.Options{}, slow.Lobby().Code)
	r.meet(slow, other)
	func() {
		stop.Lock()
		defer stop.Unlock()
		before := slow.Telemetry().Drops
		r.until("state waits, and is replaced", func() bool {
			stats := slow.Telemetry()
			return stats.Drops > before+2 && stats.QueueTime > 100*time.Millisecond
		})
	}()
	r.until("the queue has gone", func() bool { return slow.Telemetry().QueueTime < 20*time.Millisecond })
	r.meet(slow, other)
}

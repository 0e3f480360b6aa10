package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/sametick/sametick/cli/internal/object"
	"github.com/sametick/sametick/server"
)

const (
	// maxDelayMs lets a new connection be heard before its client gives it up, after seats.AwayAfter.
	maxDelayMs = 1000
	maxPercent = 100
	// maxBandwidth is more than any player's line, in bytes a second.
	maxBandwidth     = 1_000_000_000
	maxNetworkChange = 4 << 10
)

// network is the simulated network, as flags and as the JSON of /dev/network.
type network struct {
	Latency   float64 `json:"latency" placeholder:"MS" help:"Delay. A round trip takes twice this."`
	Jitter    float64 `json:"jitter" placeholder:"MS" help:"Further delay, evenly from none up to this."`
	Loss      float64 `json:"loss" placeholder:"PERCENT" help:"Packets that are lost."`
	Duplicate float64 `json:"duplicate" placeholder:"PERCENT" help:"Packets that arrive twice."`
	Reorder   float64 `json:"reorder" placeholder:"PERCENT" help:"Packets that are overtaken."`
	Bandwidth int     `json:"bandwidth" placeholder:"BYTES" help:"Bytes a second for each player. The default, 0, is unlimited."`
}

func (n network) check() error {
	within := func(name string, value float64, most int, unit string) error {
		if value >= 0 && value <= float64(most) {
			return nil
		}
		return fmt.Errorf("%s is %v; it must be from 0 to %d %s", name, value, most, unit)
	}
	return errors.Join(
		within("latency", n.Latency, maxDelayMs, "ms"), within("jitter", n.Jitter, maxDelayMs, "ms"),
		within("loss", n.Loss, maxPercent, "percent"), within("duplicate", n.Duplicate, maxPercent, "percent"),
		within("reorder", n.Reorder, maxPercent, "percent"), within("bandwidth", float64(n.Bandwidth), maxBandwidth, "bytes a second"),
	)
}

func (n network) conditions() server.Network {
	return server.Network{
		Latency: time.Duration(n.Latency * float64(time.Millisecond)), Jitter: time.Duration(n.Jitter * float64(time.Millisecond)),
		Loss: n.Loss, Duplicate: n.Duplicate, Reorder: n.Reorder, Bandwidth: n.Bandwidth,
	}
}

// networkControl shows the simulated network, and changes it.
type networkControl struct {
	server  *server.Server
	mu      sync.Mutex
	current network
}

func (c *networkControl) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	change := []byte("{}")
	switch r.Method {
	case http.MethodGet, http.MethodHead:
	case http.MethodPost:
		var err error
		if change, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxNetworkChange)); err != nil {
			http.Error(w, fmt.Sprintf("the body must be JSON of up to %d bytes: %v", maxNetworkChange, err), http.StatusBadRequest)
			return
		}
	default:
		w.Header().Set("Allow", "GET, HEAD, POST")
		http.Error(w, "GET shows the network, and POST changes it", http.StatusMethodNotAllowed)
		return
	}
	now, err := c.apply(change)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(now) // a page that has gone needs no answer
}

// apply makes all of a change or none of it.
func (c *networkControl) apply(change []byte) (network, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := c.current
	if _, err := object.Decode(change, &next); err != nil {
		return next, err
	}
	if err := next.check(); err != nil {
		return next, err
	}
	if err := c.server.SetNetwork(next.conditions()); err != nil {
		return next, err
	}
	c.current = next
	return next, nil
}

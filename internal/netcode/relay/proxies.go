package relay

import (
	"math"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// proxyExpiry is how long a body is solid after its last state came. It is short,
// so that nobody runs into a player who has long moved on.
const proxyExpiry = 500 * time.Millisecond

// Proxy is another player's body, for one step of the local solver.
type Proxy struct {
	ID    int // its owner's
	Index int // in the layout
	// Key is unique among the proxies, the same from step to step, and below MaxCapacity times the layout's bodies.
	Key int
	// Body is the newest state, moved on toward the present by at most 50 ms.
	Body
	Radius float64
	Flags  uint32 // its actor's
}

// Proxies appends the remote bodies that may touch a local one within 50 ms. Far
// actors are culled whole, and then each body by bounding spheres. The local
// bodies are in the order of the layout; any beyond it are ignored.
func (p *Peer) Proxies(now time.Duration, local []Body, proxies []Proxy) []Proxy {
	radii := p.config.Radii
	local = local[:min(len(local), len(radii))]
	p.localSites = p.localSites[:0]
	for i := range local {
		if !local[i].Disabled {
			p.localSites = addSite(p.localSites, local[i].Position)
		}
	}
	if len(p.localSites) == 0 {
		return proxies
	}
	reach := nearRange + 2*slices.Max(radii)
	for _, m := range p.others {
		a := m.actor
		if m.carried || now-a.heardAt >= proxyExpiry || apart(a.locate(), p.localSites) > reach {
			continue
		}
		for i := range a.streams {
			s := &a.streams[i]
			r := s.latest()
			if s.Kind != codec.Bodies || r == nil {
				continue
			}
			for row := range s.Rows {
				b, index := s.Body(r.words, row), s.First+row
				if predict(&b, min(a.age(now, r), maxPrediction)); !b.Disabled && mayTouch(&b, radii[index], local, radii) {
					proxies = append(proxies, Proxy{m.ID, index, m.Slot*len(radii) + index, b, radii[index], codec.Flags(r.words)})
				}
			}
		}
	}
	return proxies
}

func mayTouch(b *Body, radius float64, local []Body, radii []float64) bool {
	for i := range local {
		other := &local[i]
		reach := radius + radii[i] + math.Sqrt(squaredDistance(b.Velocity, other.Velocity))*maxPrediction/1000
		if !other.Disabled && squaredDistance(b.Position, other.Position) <= reach*reach {
			return true
		}
	}
	return false
}

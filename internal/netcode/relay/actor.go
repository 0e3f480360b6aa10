package relay

import (
	"math"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

const (
	// A body farther than this from every site of its actor is a site too. In metres.
	siteRadius = 4
	maxSites   = 16

	// An estimate is the mean of about this many samples. One that is off by more
	// than clockJump milliseconds starts it again, as after a machine has slept.
	clockSamples = 32
	clockJump    = 1000
)

// actor is what one end knows of one player's state.
type actor struct {
	streams []stream
	// sites are the root and the detached bodies, between which distances are taken.
	sites   []Vec
	sitesOf int // the sum of the revisions that they were found from
	// offset turns a stamp into this end's milliseconds.
	offset    estimate
	heardAt   time.Duration // when the last bodies came
	playheads [2]playhead   // by kind
}

func newActor(now time.Duration, groups []codec.Group) *actor {
	a := &actor{streams: make([]stream, len(groups)), sites: make([]Vec, 0, maxSites), heardAt: now - Expiry}
	for i, group := range groups {
		a.streams[i].init(group)
	}
	return a
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// estimate is a running mean of milliseconds.
type estimate struct {
	mean    float64
	samples int
}

func (e *estimate) add(sample float64) {
	if e.samples = min(e.samples+1, clockSamples); math.Abs(sample-e.mean) > clockJump {
		e.samples = 1
	}
	e.mean += (sample - e.mean) / float64(e.samples)
}

// age is how many milliseconds ago a revision was captured.
func (a *actor) age(now time.Duration, r *revision) float64 {
	return max(0, milliseconds(now)-a.offset.mean-float64(r.stamp))
}

// whole says whether every body has arrived.
func (a *actor) whole() bool {
	for i := range a.streams {
		if s := &a.streams[i]; s.Kind == codec.Bodies && s.newest == 0 {
			return false
		}
	}
	return true
}

// locate returns the actor's sites. It has none before its first state.
func (a *actor) locate() []Vec {
	sum := 0
	for i := 0; i < len(a.streams) && a.streams[i].Kind == codec.Bodies; i++ {
		sum += a.streams[i].newest
	}
	if sum == a.sitesOf {
		return a.sites
	}
	a.sites, a.sitesOf = a.sites[:0], sum
	for i := 0; i < len(a.streams) && a.streams[i].Kind == codec.Bodies; i++ {
		s := &a.streams[i]
		r := s.latest()
		if r == nil {
			continue
		}
		a.sites = addSite(a.sites, codec.Root(r.words).Position)
		for row := range s.Rows {
			if position, disabled := s.Place(r.words, row); !disabled {
				a.sites = addSite(a.sites, position)
			}
		}
	}
	return a.sites
}

func addSite(sites []Vec, position Vec) []Vec {
	for _, site := range sites {
		if squaredDistance(site, position) <= siteRadius*siteRadius {
			return sites
		}
	}
	return append(sites, position)
}

// apart is the least distance between two sets of sites, in metres. It is 0 if
// either is unknown, or has flown into too many pieces to compare cheaply.
func apart(a, b []Vec) float64 {
	if min(len(a), len(b)) == 0 || max(len(a), len(b)) > maxSites {
		return 0
	}
	least := math.Inf(1)
	for _, p := range a {
		for _, q := range b {
			least = min(least, squaredDistance(p, q))
		}
	}
	return math.Sqrt(least)
}

func squaredDistance(a, b Vec) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return x*x + y*y + z*z
}

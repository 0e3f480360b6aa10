// Package netsim is a bad network: delay, jitter, loss, duplicates, reordering
// and a bandwidth limit, from a seed. It has no clock, so it serves a real server
// and a match in virtual time alike.
package netsim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

const (
	maxDelay = 5 * time.Second
	// maxQueue is how much a bottleneck holds before it drops packets.
	maxQueue = time.Second
	// maxHeld bounds a path's memory, in packets.
	maxHeld = 4096
	// reorderDelay is how long a reordered packet is held back: past the next
	// tick or two at the usual rates.
	reorderDelay = 50 * time.Millisecond
	// packetCost is the headers below a packet, in bytes.
	packetCost = 48
)

// Conditions apply to each direction on its own.
type Conditions struct {
	Latency                  time.Duration
	Jitter                   time.Duration // added to the latency, evenly from none up to this
	Loss, Duplicate, Reorder float64       // percent
	Bandwidth                int           // bytes a second; 0 is unlimited
}

// Check says which condition is out of range, if any.
func (c Conditions) Check() error {
	delay := func(name string, d time.Duration) error {
		if d < 0 || d > maxDelay {
			return fmt.Errorf("the %s is %v; it must be from 0 to %v", name, d, maxDelay)
		}
		return nil
	}
	percent := func(name string, p float64) error {
		if !(p >= 0 && p <= 100) {
			return fmt.Errorf("the %s is %v percent; it must be from 0 to 100", name, p)
		}
		return nil
	}
	err := errors.Join(delay("latency", c.Latency), delay("jitter", c.Jitter),
		percent("loss", c.Loss), percent("duplication", c.Duplicate), percent("reordering", c.Reorder))
	if c.Bandwidth < 0 {
		err = errors.Join(err, fmt.Errorf("the bandwidth is %d; it must be 0, for no limit, or more", c.Bandwidth))
	}
	return err
}

// Path is one direction between two ends.
type Path struct {
	random *rand.Rand
	held   []held // in the order of their arrival
	spare  [][]byte
	freeAt time.Duration // when the bottleneck will have passed all that it holds
}

type held struct {
	due    time.Duration
	packet []byte
}

// NewPath returns a path whose every choice follows from the seed.
func NewPath(seed uint64) *Path { return &Path{random: rand.New(rand.NewPCG(seed, 0))} }

// Send copies a packet onto the path.
func (p *Path) Send(now time.Duration, packet []byte, c Conditions) {
	if p.chance(c.Loss) || len(p.held) >= maxHeld {
		return
	}
	if c.Bandwidth > 0 {
		if p.freeAt-now > maxQueue {
			return
		}
		p.freeAt = max(p.freeAt, now) + time.Duration(len(packet)+packetCost)*time.Second/time.Duration(c.Bandwidth)
		now = p.freeAt
	}
	p.hold(now, packet, c)
	if p.chance(c.Duplicate) {
		p.hold(now, packet, c)
	}
}

func (p *Path) chance(percent float64) bool { return p.random.Float64()*100 < percent }

func (p *Path) hold(now time.Duration, packet []byte, c Conditions) {
	due := now + c.Latency + time.Duration(p.random.Int64N(int64(c.Jitter)+1))
	if p.chance(c.Reorder) {
		due += reorderDelay
	}
	var buf []byte
	if last := len(p.spare) - 1; last >= 0 {
		buf, p.spare = p.spare[last], p.spare[:last]
	}
	at := sort.Search(len(p.held), func(i int) bool { return p.held[i].due > due })
	p.held = slices.Insert(p.held, at, held{due, append(buf[:0], packet...)})
}

// Deliver hands over each packet that has arrived by now. It is valid during the call.
func (p *Path) Deliver(now time.Duration, receive func(packet []byte)) {
	for len(p.held) > 0 && p.held[0].due <= now {
		packet := p.held[0].packet
		p.held = slices.Delete(p.held, 0, 1)
		receive(packet)
		p.spare = append(p.spare, packet)
	}
}

// Empty says whether nothing is on its way.
func (p *Path) Empty() bool { return len(p.held) == 0 }

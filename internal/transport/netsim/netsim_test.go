package netsim_test

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport/netsim"
)

const ms = time.Millisecond

type arrival struct {
	number int
	took   time.Duration
}

// carry sends packets of 52 bytes, which is 100 with their headers, 10 ms apart.
func carry(seed uint64, packets int, c netsim.Conditions) (arrivals []arrival) {
	path, packet := netsim.NewPath(seed), make([]byte, 52)
	for now, sent := time.Duration(0), 0; sent < packets || !path.Empty(); now += ms {
		if sent < packets && now%(10*ms) == 0 {
			binary.LittleEndian.PutUint32(packet, uint32(sent))
			path.Send(now, packet, c)
			sent++
		}
		path.Deliver(now, func(packet []byte) {
			number := int(binary.LittleEndian.Uint32(packet))
			arrivals = append(arrivals, arrival{number, now - time.Duration(number)*10*ms})
		})
	}
	return arrivals
}

func TestEachConditionHasItsShare(t *testing.T) {
	const packets = 10_000
	for name, test := range map[string]struct {
		netsim.Conditions
		arrive, slow float64 // shares of those sent
		longest      time.Duration
	}{
		"latency":    {netsim.Conditions{}, 1, 0, 30 * ms},
		"jitter":     {netsim.Conditions{Jitter: 20 * ms}, 1, 0.5, 50 * ms},
		"loss":       {netsim.Conditions{Loss: 10}, 0.9, 0, 30 * ms},
		"duplicates": {netsim.Conditions{Duplicate: 20}, 1.2, 0, 30 * ms},
		"reordering": {netsim.Conditions{Reorder: 30}, 1, 0.3, 80 * ms},
	} {
		test.Latency = 30 * ms
		arrivals := carry(1, packets, test.Conditions)
		slow, shortest, longest := 0.0, time.Hour, time.Duration(0)
		for _, a := range arrivals {
			if shortest, longest = min(shortest, a.took), max(longest, a.took); a.took > 40*ms {
				slow++
			}
		}
		if math.Abs(float64(len(arrivals))/packets-test.arrive) > 0.015 || math.Abs(slow/packets-test.slow) > 0.015 || shortest < 30*ms || longest != test.longest {
			t.Errorf("%s: %d arrived, %v of them slowly, after %v to %v", name, len(arrivals), slow, shortest, longest)
		}
	}
}

func TestABottleneckQueuesASecondAndDropsTheRest(t *testing.T) {
	arrivals := carry(1, 1000, netsim.Conditions{Bandwidth: 5000})
	// Fifty a second pass, for the ten seconds of sending and the one in the queue.
	if last := arrivals[len(arrivals)-1]; len(arrivals) < 549 || len(arrivals) > 552 || (last.took-time.Second).Abs() > 20*ms {
		t.Fatalf("%d arrived, the last after %v", len(arrivals), last.took)
	}
}

func TestAPathFollowsFromItsSeed(t *testing.T) {
	c := netsim.Conditions{Jitter: 50 * ms, Loss: 20}
	if !slices.Equal(carry(1, 100, c), carry(1, 100, c)) || slices.Equal(carry(1, 100, c), carry(2, 100, c)) {
		t.Fatal("the same seed must give the same luck, and another seed other luck")
	}
}

func TestAConditionOutOfRangeIsNamed(t *testing.T) {
	for name, c := range map[string]netsim.Conditions{
		"latency": {Latency: -1}, "jitter": {Jitter: time.Minute}, "loss": {Loss: 101},
		"duplication": {Duplicate: math.NaN()}, "reordering": {Reorder: -1}, "bandwidth": {Bandwidth: -1},
	} {
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

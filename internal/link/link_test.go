package link_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
)

const (
	ms         = time.Millisecond
	period     = 20 * ms
	maxMessage = 8000
)

// end is a link that writes down what it is told.
type end struct {
	*link.Link
	t       testing.TB
	now     *time.Duration
	heard   []string
	refuses bool
}

func pair(t testing.TB, start int) (a, b *end, now *time.Duration) {
	now = new(time.Duration)
	a, b = &end{t: t, now: now}, &end{t: t, now: now}
	for _, e := range []*end{a, b} {
		e.Link = link.New(0, e, link.Options{Period: period, MaxMessage: maxMessage, Start: start})
	}
	return a, b, now
}

func (e *end) Message(message []byte) { e.heard = append(e.heard, "message "+string(message)) }

func (e *end) Sync(payload []byte) bool {
	e.heard = append(e.heard, "sync "+string(payload))
	return !e.refuses
}

func (e *end) Fate(packet int, delivered bool) {
	e.heard = append(e.heard, fmt.Sprint(map[bool]string{true: "delivered ", false: "lost "}[delivered], packet))
}

func (e *end) sends(sync string) []byte {
	packet, _ := e.Send(*e.now, make([]byte, transport.MaxPacket), []byte(sync))
	if len(packet) > transport.MaxPacket {
		e.t.Fatalf("a packet of %d bytes", len(packet))
	}
	return packet
}

// gets takes a packet, and holds the end to what it then hears.
func (e *end) gets(packet []byte, want ...string) {
	e.t.Helper()
	if err := e.Receive(*e.now, packet); err != nil {
		e.t.Fatal(err)
	}
	e.hears(want...)
}

func (e *end) hears(want ...string) {
	e.t.Helper()
	if !slices.Equal(e.heard, want) {
		e.t.Fatalf("heard %.40q; want %.40q", e.heard, want)
	}
	e.heard = nil
}

func (e *end) isDue(want bool) {
	e.t.Helper()
	if e.Due(*e.now) != want {
		e.t.Fatalf("at %v, a packet is due: %v", *e.now, !want)
	}
}

func TestTheSyncLaneDropsOnlyDuplicatesAndTellsEachFate(t *testing.T) {
	a, b, now := pair(t, 0)
	one, _, three := a.sends("one"), a.sends("two"), a.sends("three")
	b.gets(three, "sync three")
	b.gets(one, "sync one")
	b.gets(one)
	b.gets(three)
	a.gets(b.sends(""), "delivered 1", "delivered 3")

	*now += 200 * ms
	a.isDue(false)
	a.hears("lost 2")
	b.gets(a.sends("four"), "delivered 1", "sync four")
	a.gets(b.sends(""), "delivered 4")
}

func TestAPayloadThatCannotBeUsedCountsAsLost(t *testing.T) {
	a, b, now := pair(t, 0)
	b.refuses = true
	b.gets(a.sends("early"), "sync early")
	a.gets(b.sends(""))
	*now += 400 * ms
	a.isDue(false)
	a.hears("lost 1")
}

func TestALostMessageIsSentAgainAndHoldsUpOnlyItsOwnLane(t *testing.T) {
	a, b, now := pair(t, 0)
	a.Queue([]byte("first"))
	late := a.sends("")
	mark := a.Queue([]byte("second"))
	b.gets(a.sends("state"), "sync state")
	a.gets(b.sends(""), "delivered 2")

	*now += 200 * ms
	a.isDue(true)
	a.hears("lost 1")
	b.gets(a.sends(""), "delivered 1", "message first", "message second")
	b.gets(late)
	a.gets(b.sends(""), "delivered 3")
	if a.Delivered() != mark || a.Backlog() != 0 {
		t.Fatalf("delivered to %d of %d, with a backlog of %d", a.Delivered(), mark, a.Backlog())
	}
}

func TestALongMessageComesInFragmentsInAnyOrder(t *testing.T) {
	a, b, _ := pair(t, 0)
	long := strings.Repeat("0123456789", 300)
	a.Queue([]byte(long))
	one, two, three := a.sends(""), a.sends(""), a.sends("")
	b.gets(three)
	b.gets(one)
	a.gets(b.sends(""), "delivered 1", "delivered 3")
	if left := a.Undelivered(); len(left) != 1 || string(left[0]) != long {
		t.Fatalf("undelivered: %.40q", left)
	}
	b.gets(two, "message "+long)
}

func TestAMessagePastTheLimitEndsTheLinkBeforeItIsStored(t *testing.T) {
	a, b, _ := pair(t, 0)
	a.Queue(make([]byte, maxMessage+1))
	if err := b.Receive(0, a.sends("")); !errors.Is(err, link.ErrTooLong) {
		t.Fatalf("got %v", err)
	}
}

func TestTheRoundTripLeavesOutHowLongTheAckWasHeld(t *testing.T) {
	a, b, now := pair(t, 0)
	packet := a.sends("ping")
	*now += 30 * ms
	b.gets(packet, "sync ping")
	*now += 44 * ms
	packet = b.sends("")
	*now += 30 * ms
	a.gets(packet, "delivered 1")
	if mean, _ := a.RoundTrip(); mean != 60*ms {
		t.Fatalf("the round trip is %v", mean)
	}
}

func TestAPeerThatReadsOnlyBetweenSlowFramesIsNotTakenForAQueue(t *testing.T) {
	a, b, now := pair(t, 0)
	whole := a.Allowance(0)
	var unread [][]byte
	for ; *now < 5*time.Second; *now += period {
		if a.Allowance(*now) < whole*9/10 {
			t.Fatalf("at %v the allowance is %d of %d", *now, a.Allowance(*now), whole)
		}
		if unread = append(unread, a.sends("state")); *now > time.Second && *now%(260*ms) != 0 {
			continue
		}
		for _, packet := range unread {
			if err := b.Receive(*now, packet); err != nil {
				t.Fatal(err)
			}
			if b.Due(*now) && a.Receive(*now, b.sends("")) != nil {
				t.Fatal("an ack was refused")
			}
		}
		unread = nil
	}
}

func TestAnIdleLinkBeatsTwiceASecondAndAnswersOnlyNews(t *testing.T) {
	a, b, now := pair(t, 0)
	b.gets(a.sends(""))
	a.gets(b.sends(""), "delivered 1")
	*now = 499 * ms
	a.isDue(false)
	b.isDue(false)
	*now = 500 * ms
	a.isDue(true)
	b.isDue(true)
	b.hears("lost 1") // a bare ack gets none
	a.gets(b.sends("news"), "sync news")
	b.gets(a.sends(""), "delivered 2")
	*now = 600 * ms
	b.isDue(false)
	a.gets(b.sends("more"), "delivered 2", "sync more")
	a.isDue(true)
}

func TestOnANewPipeWhatWasInFlightGoesAgainAtOnce(t *testing.T) {
	a, b, now := pair(t, 0)
	a.Queue([]byte("event"))
	a.sends("state")
	a.Reconnect(*now)
	a.hears("lost 1")
	a.isDue(true)
	b.gets(a.sends(""), "message event")
}

func TestATimeThatRunsBackwardSpoilsNoPacket(t *testing.T) {
	a, b, now := pair(t, 0)
	*now = 10 * ms
	b.gets(a.sends("one"), "sync one")
	*now = 5 * ms
	a.gets(b.sends("two"), "delivered 1", "sync two")
}

func TestCutOffAndForgedPacketsAreRefusedAndChangeNothing(t *testing.T) {
	a, b, _ := pair(t, 0)
	a.Queue([]byte("event"))
	packet := a.sends("")
	ackOfTheUnsent := slices.Clone(packet)
	ackOfTheUnsent[2] = 9
	bad := [][]byte{ackOfTheUnsent, append(slices.Clone(packet), make([]byte, transport.MaxPacket)...)}
	for n := range packet {
		bad = append(bad, packet[:n])
	}
	for _, packet := range bad {
		if err := b.Receive(0, packet); !errors.Is(err, link.ErrMalformed) {
			t.Fatalf("%.20x got %v", packet, err)
		}
	}
	b.gets(packet, "message event")
}

func TestMessagesArriveOnceAndInOrderAcrossTheWrapOnATerribleNetwork(t *testing.T) {
	conditions := netsim.Conditions{Latency: 40 * ms, Jitter: 60 * ms, Loss: 25, Duplicate: 25, Reorder: 25}
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		a, b, now := pair(t, 1<<16-random.IntN(200))
		paths := map[*end]*netsim.Path{a: netsim.NewPath(2 * seed), b: netsim.NewPath(2*seed + 1)}
		var want []string
		packets := 0
		for ; *now < 30*time.Second; *now += period {
			if *now < 10*time.Second {
				message := bytes.Repeat([]byte{byte(len(want))}, random.IntN(1<<random.IntN(13)))
				a.Queue(message)
				want = append(want, "message "+string(message))
			}
			for _, way := range [][2]*end{{a, b}, {b, a}} {
				for from := way[0]; from.Due(*now); {
					if paths[from].Send(*now, from.sends(""), conditions); from == a && *now < 20*time.Second {
						packets++
					}
				}
				paths[way[0]].Deliver(*now, func(packet []byte) {
					if err := way[1].Receive(*now, packet); err != nil {
						t.Fatalf("seed %d: %v", seed, err)
					}
				})
			}
		}
		got := slices.DeleteFunc(b.heard, func(line string) bool { return !strings.HasPrefix(line, "message") })
		if !slices.Equal(got, want) || a.Backlog() != 0 {
			t.Fatalf("seed %d: %d of %d messages came, and the backlog is %d", seed, len(got), len(want), a.Backlog())
		}
		fates := map[string]int{}
		for _, line := range a.heard {
			fates[strings.Fields(line)[1]]++
		}
		if len(fates) != len(a.heard) || len(fates) < packets {
			t.Fatalf("seed %d: %d fates were told of %d packets; want one each of at least %d", seed, len(a.heard), len(fates), packets)
		}
	}
}

// FuzzPacket gives a link that is in mid-conversation two packets.
func FuzzPacket(f *testing.F) {
	converse := func(t testing.TB) (a, b *end) {
		a, b, _ = pair(t, 1<<16-2)
		b.Queue(make([]byte, 2000))
		b.sends("lost")
		a.gets(b.sends("state"), "sync state")
		return a, b
	}
	a, _ := converse(f)
	a.Queue([]byte("short"))
	a.Queue(make([]byte, 1500))
	one, two := a.sends("inputs"), a.sends("")
	f.Add(one, two)
	f.Add(two, one)
	f.Fuzz(func(t *testing.T, first, second []byte) {
		_, b := converse(t)
		for _, packet := range [][]byte{first, second} {
			if b.Receive(ms, packet) != nil {
				continue
			}
			b.heard = nil
			_ = b.Receive(ms, packet)
			b.hears() // a replay says nothing new
		}
		b.Due(time.Second)
		b.sends("state")
	})
}

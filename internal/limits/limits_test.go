package limits

import (
	"net/netip"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
)

func at(addr string) proxy.Client { return proxy.Client{Addr: netip.MustParseAddr(addr)} }

func TestEachThrottleAllowsItsBurstAndThenItsRate(t *testing.T) {
	for name, c := range map[string]struct {
		burst, inAMinute int
		try              func(*Limits, proxy.Client) *seats.Refusal
	}{
		"requests": {4096, 256 * 60, func(l *Limits, c proxy.Client) *seats.Refusal { return l.Request(c, false) }},
		"resumes":  {4096, 256 * 60, func(l *Limits, c proxy.Client) *seats.Refusal { return l.Request(c, true) }},
		"rooms":    {512, 16 * 60, (*Limits).Room},
		"guesses":  {64, 10, func(l *Limits, c proxy.Client) *seats.Refusal { return l.Guess(c, true) }},
	} {
		var now time.Duration
		l, allowed := New(DefaultPlayers, func() time.Duration { return now }), 0
		for ; now <= time.Minute; now += 10 * time.Millisecond {
			for c.try(l, at("2001:db8::1")) == nil {
				allowed++
			}
			if now == 0 && allowed != c.burst {
				t.Errorf("%s: %d were allowed at once, want %d", name, allowed, c.burst)
			}
		}
		now = time.Minute
		if allowed != c.burst+c.inAMinute || c.try(l, at("2001:db8::2")) == nil || c.try(l, at("2001:db8:0:1::1")) != nil {
			t.Errorf("%s: %d were allowed in a minute, want %d, shared by a /64 and no further", name, allowed, c.burst+c.inAMinute)
		}
		now = time.Hour
		if _ = c.try(l, at("192.0.2.1")); len(l.requests.paidAt)+len(l.resumes.paidAt)+len(l.rooms.paidAt)+len(l.guesses.paidAt) != 1 {
			t.Errorf("%s: more than the last address is remembered", name)
		}
	}
}

func TestAFreedSeatCountsNoMoreAndIsForgotten(t *testing.T) {
	l := New(2, func() time.Duration { return 0 })
	first, _ := l.Seat(at("192.0.2.1"))
	second, _ := l.Seat(at("::ffff:192.0.2.1"))
	if _, refusal := l.Seat(at("192.0.2.1")); refusal == nil || l.Room(at("192.0.2.1")) == nil {
		t.Fatal("a third seat, or a room for one, was allowed")
	}
	first()
	first()
	third, refusal := l.Seat(at("192.0.2.1"))
	if _, fourth := l.Seat(at("192.0.2.1")); refusal != nil || fourth == nil {
		t.Fatalf("once one is freed twice, the next two get %v and %v", refusal, fourth)
	}
	second()
	if third(); len(l.seats.held) != 0 {
		t.Errorf("it remembers %v", l.seats.held)
	}
}

func TestAddressesPastTheMostThatAreRememberedShareOneAllowance(t *testing.T) {
	l := New(1, func() time.Duration { return 0 })
	allowed := 0
	for n := range maxThrottled + 100 {
		if l.Guess(proxy.Client{Addr: netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)})}, true) == nil {
			allowed++
		}
	}
	if allowed != maxThrottled+10 || len(l.guesses.paidAt) != maxThrottled+1 {
		t.Errorf("%d were allowed, and %d are remembered", allowed, len(l.guesses.paidAt))
	}
}

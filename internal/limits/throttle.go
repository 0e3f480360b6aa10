package limits

import (
	"maps"
	"net/netip"
	"time"
)

const (
	// maxThrottled is how many addresses are told apart. Any more share one allowance.
	maxThrottled = 1 << 16
	sweepPeriod  = time.Second
)

// throttle lets each address do something burst times at once, and then once a period.
type throttle struct {
	burst  int
	period time.Duration

	paidAt  map[netip.Addr]time.Duration // when all that it has done is paid for
	sweptAt time.Duration
}

func (t *throttle) payer(addr netip.Addr) netip.Addr {
	if _, known := t.paidAt[addr]; !known && len(t.paidAt) >= maxThrottled {
		return netip.Addr{}
	}
	return addr
}

func (t *throttle) allows(now time.Duration, addr netip.Addr) bool {
	if now-t.sweptAt >= sweepPeriod {
		t.sweptAt = now
		maps.DeleteFunc(t.paidAt, func(_ netip.Addr, at time.Duration) bool { return at <= now })
	}
	return t.paidAt[t.payer(addr)]-now <= time.Duration(t.burst-1)*t.period
}

func (t *throttle) spend(now time.Duration, addr netip.Addr) {
	if t.paidAt == nil {
		t.paidAt = map[netip.Addr]time.Duration{}
	}
	addr = t.payer(addr)
	t.paidAt[addr] = max(t.paidAt[addr], now) + t.period
}

package lobbies

import (
	"maps"
	"net/netip"
	"time"
)

const (
	// maxThrottled is how many addresses are told apart. Any more share one allowance.
	maxThrottled = 1 << 16
	// subnetBits of an IPv6 address name one subscriber.
	subnetBits = 64
)

// Throttle limits how often each address may do something.
type Throttle struct {
	// An address may do it Burst times at once, and then once a Period.
	Burst  int
	Period time.Duration

	paidAt  map[netip.Addr]time.Duration // when all that it has done is paid for
	sweptAt time.Duration
}

func (t *Throttle) payer(addr netip.Addr) netip.Addr {
	if addr.Is6() {
		addr = netip.PrefixFrom(addr, subnetBits).Masked().Addr()
	}
	if _, known := t.paidAt[addr]; !known && len(t.paidAt) >= maxThrottled {
		return netip.Addr{}
	}
	return addr
}

// Allows says whether an address may do it now.
func (t *Throttle) Allows(now time.Duration, addr netip.Addr) bool {
	if now-t.sweptAt >= t.Period {
		t.sweptAt = now
		maps.DeleteFunc(t.paidAt, func(_ netip.Addr, at time.Duration) bool { return at <= now })
	}
	return t.paidAt[t.payer(addr)]-now <= time.Duration(t.Burst-1)*t.Period
}

// Spend notes that it has.
func (t *Throttle) Spend(now time.Duration, addr netip.Addr) {
	if t.paidAt == nil {
		t.paidAt = map[netip.Addr]time.Duration{}
	}
	addr = t.payer(addr)
	t.paidAt[addr] = max(t.paidAt[addr], now) + t.Period
}

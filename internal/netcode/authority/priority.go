package authority

// What a waiting record adds to its priority each tick.
const (
	changeWeight  = 1
	spawnWeight   = 2
	removalWeight = 4
	ownWeight     = 16
)

// wait adds a tick's weight to the priority of each of these handles. Sending clears it.
func (f *feed) wait(handles []int) {
	for _, handle := range handles {
		switch t := &f.tracks[handle]; {
		case t.insistent:
			t.priority += ownWeight
		case t.replica == nil:
			t.priority += removalWeight
		case t.acked == 0:
			t.priority += spawnWeight
		default:
			t.priority += changeWeight
		}
	}
}

// claim is a record's place in the queue for a budget, and what it would take of it.
type claim struct{ priority, cost uint32 }

// share gives a budget to the most overdue claims, without sorting them. It grants all above
// a priority, and those at it, in the order asked, until it is spent. So it grants at least one.
type share struct {
	priority uint32
	left     int // for the claims at that priority
}

func newShare(claims []claim, budget int) share {
	above := func(priority uint32) (sum int) {
		for _, c := range claims {
			if c.priority > priority {
				sum += int(c.cost)
			}
		}
		return sum
	}
	var low, high uint32
	for _, c := range claims {
		high = max(high, c.priority)
	}
	for low < high {
		if middle := low + (high-low)/2; above(middle) < budget {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return share{low, budget - above(low)}
}

func (s *share) grants(c claim) bool {
	if c.priority == s.priority && s.left > 0 {
		s.left -= int(c.cost)
		return true
	}
	return c.priority > s.priority
}

// shortlistSize is how many short records an allowance holds, and no fewer than one packet might.
func shortlistSize(allowance int) int {
	const shortRecord, least = 4, 1024 // bytes; records
	return max(allowance/shortRecord, least)
}

// shortlist keeps the own body and the most overdue of the packer's handles. So a room with far
// more news than its links can carry does not encode it all.
func (k *packer) shortlist(size int) {
	k.claims = k.claims[:0]
	for _, handle := range k.handles {
		k.claims = append(k.claims, claim{k.feed.tracks[handle].priority, 1})
	}
	s, kept := newShare(k.claims, size), k.handles[:0]
	for i, handle := range k.handles {
		if handle == ownHandle || s.grants(k.claims[i]) {
			kept = append(kept, handle)
		}
	}
	k.handles = kept
}

// takeOverdue takes the own body and an allowance of the most overdue out of the packer's records.
// They stay in the order of their handles, which is the shortest to write.
func (k *packer) takeOverdue(allowance int) []record {
	k.claims = k.claims[:0]
	for i := range k.records {
		r := &k.records[i]
		if k.claims = append(k.claims, claim{k.feed.tracks[r.handle].priority, uint32(r.bits())}); r.handle == ownHandle {
			k.claims[i] = claim{}
		}
	}
	s, rest := newShare(k.claims, allowance*8), k.records[:0]
	k.overdue = k.overdue[:0]
	for i, r := range k.records {
		if r.handle == ownHandle || s.grants(k.claims[i]) {
			k.overdue = append(k.overdue, r)
		} else {
			rest = append(rest, r)
		}
	}
	k.records = rest
	return k.overdue
}

package udp

import "sync"

// maxQueueBytes bounds a queue, together with maxPoll.
const maxQueueBytes = 1 << 20

// A queue carries datagrams to one consuming goroutine.
type queue struct {
	mu      sync.Mutex
	filling bundle
	taken   bundle // the consumer's
}

type bundle struct {
	bytes   []byte
	entries []entry
}

type entry struct {
	size  int
	route route
}

// put copies a datagram in, unless the queue is full.
func (q *queue) put(datagram []byte, r *route) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	b := &q.filling
	if len(b.entries) == maxPoll || len(b.bytes)+len(datagram) > maxQueueBytes {
		return false
	}
	b.bytes = append(b.bytes, datagram...)
	b.entries = append(b.entries, entry{len(datagram), *r})
	return true
}

// take visits and removes what was in the queue when it began.
func (q *queue) take(visit func(datagram []byte, r *route)) {
	q.mu.Lock()
	q.taken, q.filling = q.filling, bundle{q.taken.bytes[:0], q.taken.entries[:0]}
	q.mu.Unlock()
	rest := q.taken.bytes
	for i := range q.taken.entries {
		e := &q.taken.entries[i]
		visit(rest[:e.size:e.size], &e.route)
		rest = rest[e.size:]
	}
}

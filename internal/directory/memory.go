package directory

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Memory is a [Shared] for servers in one process. Its zero value is ready.
type Memory struct {
	mu     sync.Mutex
	leases map[string]*lease
	names  map[string]string
}

type lease struct {
	node   Node
	serial int64
	until  time.Time
	placed map[string]time.Time // until when
}

// lock also ends the leases that have run out.
func (m *Memory) lock() {
	m.mu.Lock()
	if m.leases == nil {
		m.leases, m.names = map[string]*lease{}, map[string]string{}
	}
	for id, l := range m.leases {
		if time.Now().After(l.until) {
			m.forget(id)
		}
	}
}

func (m *Memory) forget(node string) {
	delete(m.leases, node)
	maps.DeleteFunc(m.names, func(_, holder string) bool { return holder == node })
}

// Renew implements [Shared].
func (m *Memory) Renew(_ context.Context, r Renewal) (nodes []Node, err error) {
	m.lock()
	defer m.mu.Unlock()
	id := r.Node.ID
	if r.Whole {
		m.forget(id)
		m.leases[id] = &lease{serial: r.Serial - 1, placed: map[string]time.Time{}}
	}
	l := m.leases[id]
	if l == nil || l.serial != r.Serial-1 {
		return nil, ErrLapsed
	}
	l.node, l.serial, l.until = r.Node, r.Serial, time.Now().Add(Lease)
	for _, name := range r.Held {
		if m.names[name] == "" {
			m.names[name] = id
		}
	}
	for _, name := range r.Freed {
		if m.names[name] == id {
			delete(m.names, name)
		}
	}
	for _, placement := range r.Arrived {
		delete(l.placed, placement)
	}
	for _, living := range m.leases {
		nodes = append(nodes, living.node)
	}
	return nodes, nil
}

// Leave implements [Shared].
func (m *Memory) Leave(_ context.Context, node string) error {
	m.lock()
	defer m.mu.Unlock()
	m.forget(node)
	return nil
}

// Holder implements [Shared].
func (m *Memory) Holder(_ context.Context, asker, name string) (string, error) {
	m.lock()
	defer m.mu.Unlock()
	if m.leases[asker] == nil {
		return "", ErrLapsed
	}
	return m.names[name], nil
}

// Claim implements [Shared].
func (m *Memory) Claim(_ context.Context, node, name string, force bool) (string, error) {
	m.lock()
	defer m.mu.Unlock()
	if m.leases[node] == nil {
		return "", ErrLapsed
	}
	before := m.names[name]
	if before == "" || force {
		m.names[name] = node
	}
	return before, nil
}

// Place implements [Shared].
func (m *Memory) Place(_ context.Context, placement string, among []string) (string, error) {
	m.lock()
	defer m.mu.Unlock()
	var best *lease
	for _, id := range among {
		l := m.leases[id]
		if l == nil {
			continue
		}
		maps.DeleteFunc(l.placed, func(_ string, until time.Time) bool { return time.Now().After(until) })
		if best == nil || l.node.Rooms+len(l.placed) < best.node.Rooms+len(best.placed) {
			best = l
		}
	}
	if best == nil {
		return "", nil
	}
	best.placed[placement] = time.Now().Add(Lease)
	return best.node.ID, nil
}

// Close does nothing.
func (*Memory) Close() error { return nil }

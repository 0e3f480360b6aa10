package transport

import (
	"sync/atomic"
	"time"
)

// fullTime is how long a connection counts as full after a send has failed. Nothing tells when there is room again.
const fullTime = 20 * time.Millisecond

// Pressure is how a connection's sending goes.
type Pressure struct {
	// Wait is how long its queue has gone without emptying.
	Wait time.Duration
	// Full says that a packet sent now would most likely be dropped.
	Full bool
	// Failures counts the sends that this end could not make.
	Failures int
}

// Gauge is a Conn or a Pipe that knows its Pressure.
type Gauge interface{ Pressure() Pressure }

// PressureOf is zero for a connection that is no Gauge.
func PressureOf(conn Conn) Pressure {
	if gauge, ok := conn.(Gauge); ok {
		return gauge.Pressure()
	}
	return Pressure{}
}

// Meter is a Gauge for a transport to keep, on any goroutines. It reads no clock while sending goes well.
type Meter struct {
	failures atomic.Int64
	// Times since the origin, or 0.
	failedAt, behindSince atomic.Int64
}

var origin = time.Now()

func elapsed() int64 { return int64(time.Since(origin)) + 1 }

// Fail notes a send that could not be made. A nil Meter takes no note.
func (m *Meter) Fail() {
	if m != nil {
		m.failures.Add(1)
		m.failedAt.Store(elapsed())
	}
}

// Behind notes whether anything waits to be sent.
func (m *Meter) Behind(waiting bool) {
	switch since := m.behindSince.Load(); {
	case waiting && since == 0:
		m.behindSince.Store(elapsed())
	case !waiting && since != 0:
		m.behindSince.Store(0)
	}
}

// Pressure implements Gauge.
func (m *Meter) Pressure() Pressure {
	p := Pressure{Failures: int(m.failures.Load())}
	if since := m.behindSince.Load(); since != 0 {
		p.Wait = time.Duration(elapsed() - since)
	}
	if at := m.failedAt.Load(); at != 0 {
		p.Full = time.Duration(elapsed()-at) < fullTime
	}
	return p
}

package main

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
)

// resolution is how finely the time of a packet's arrival is told.
const resolution = time.Millisecond

// pipe is the server's end of a connection. An end hears of the other's close
// after the packets before it.
type pipe struct {
	id       int
	host     *lockstep
	receiver transport.Receiver
	up, down *netsim.Path

	clientClosed, serverClosed bool
}

func (p *pipe) Send(packet []byte) { p.down.Send(p.host.now, packet, p.host.network) }
func (p *pipe) Close()             { p.serverClosed = true }

func (l *lockstep) newPipe(id int) *pipe {
	p := &pipe{id: id, host: l, up: netsim.NewPath(l.random.Uint64()), down: netsim.NewPath(l.random.Uint64())}
	l.pipes = append(l.pipes, p)
	return p
}

// readPipes puts what the clients sent on its way, and delivers what has come by now.
func (l *lockstep) readPipes(sent []passage) {
	for _, p := range l.pipes {
		for _, s := range sent {
			switch {
			case s.Pipe != p.id:
			case s.Packet == nil:
				p.clientClosed = true
			default:
				p.up.Send(duration(s.At), s.Packet, l.network)
			}
		}
		if p.serverClosed {
			continue
		}
		if p.up.Deliver(l.now, p.receiver.Receive); p.clientClosed && p.up.Empty() {
			p.receiver.Closed()
		}
	}
}

// arrivals lists what reaches the clients between two ticks.
func (l *lockstep) arrivals(from, until time.Duration) (arrived []passage) {
	l.pipes = slices.DeleteFunc(l.pipes, func(p *pipe) bool {
		for at := from; at < until; at += resolution {
			p.down.Deliver(at, func(packet []byte) {
				arrived = append(arrived, passage{milliseconds(at), p.id, slices.Clone(packet)})
			})
			if p.serverClosed && p.down.Empty() {
				arrived = append(arrived, passage{At: milliseconds(at), Pipe: p.id})
				return true
			}
		}
		return false
	})
	return arrived
}

package websocket

import (
	"context"
	"io"
	"sync"
	"time"
)

const (
	// lingerTime is how long a closed connection has to deliver its last bytes.
	// To close a socket that the peer still writes to resets it, and loses them.
	lingerTime = 2 * time.Second
	// shutdownTime replaces lingerTime when the whole server closes.
	shutdownTime = 500 * time.Millisecond
)

// A crew is the goroutines that do a server's blocking work on sockets.
type crew struct {
	running sync.WaitGroup
	// Closing stopped takes every socket away from its goroutines.
	stopped context.Context
	stop    context.CancelFunc
}

func newCrew() *crew {
	c := new(crew)
	c.stopped, c.stop = context.WithCancel(context.Background())
	return c
}

// linger gives farewell, which blocks on socket, its time. Then socket closes.
func (c *crew) linger(socket io.Closer, farewell func()) {
	c.running.Go(func() {
		ctx, cancel := context.WithTimeout(c.stopped, lingerTime)
		defer cancel()
		stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
		farewell()
		stop()
		_ = socket.Close()
	})
}

// dismiss waits for the goroutines, all of whose sockets must be lingering.
func (c *crew) dismiss() {
	timer := time.AfterFunc(shutdownTime, c.stop)
	c.running.Wait()
	timer.Stop()
	c.stop()
}

// Floor is a server with no game, and its load. It moves one packet each way
// for each client and tick, so its CPU is the least that any game can cost on
// the same transport. Both commands print one JSON object a line.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sametick/sametick/internal/transport"
)

const (
	tickRate     = 30 // a second, as in the arena
	tickInterval = time.Second / tickRate
	// keyParameter holds, in the URL's query, what identifies the server: its
	// UDP key, or the hash of its certificate.
	keyParameter = "key"
)

func main() {
	var commands struct {
		Serve serve `cmd:"" help:"Send each client one packet a tick, until interrupted."`
		Load  load  `cmd:"" help:"Connect clients that each send one packet a tick."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := kong.Parse(&commands, kong.Name("floor"),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.BindTo(os.Stdout, (*io.Writer)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

func emit(out io.Writer, event string, fields map[string]any) error {
	line := map[string]any{"event": event}
	for name, value := range fields {
		line[name] = value
	}
	return json.NewEncoder(out).Encode(line)
}

func newPacket(flag string, size int) ([]byte, error) {
	if size < 1 || size > transport.MaxPacket {
		return nil, fmt.Errorf("%s is %d; want 1 to %d bytes", flag, size, transport.MaxPacket)
	}
	return make([]byte, size), nil
}

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/udp"
	"github.com/sametick/sametick/internal/transport/websocket"
)

type load struct {
	URL       *url.URL      `arg:"" help:"The url that serve printed."`
	Transport string        `help:"udp, ws or wss; checked against the url."`
	Players   int           `default:"200" help:"Number of clients."`
	Duration  time.Duration `default:"20s" help:"How long to go on once all have joined."`
	Up        int           `default:"14" help:"Bytes in each packet to the server."`
}

// A crowd is the clients of one load.
type crowd struct {
	pipes    []transport.Pipe
	received atomic.Int64 // packets
	ended    atomic.Int64 // connections
	running  sync.WaitGroup
}

// A tally is a crowd's totals at one moment.
type tally struct {
	at                time.Time
	packets, down, up int64
}

// Run joins the players, keeps them sending for the duration, and reports.
func (l *load) Run(ctx context.Context, out io.Writer) error {
	packet, err := newPacket("--up", l.Up)
	if err != nil {
		return err
	}
	if l.Players < 1 || l.Duration <= 0 {
		return fmt.Errorf("%d players for %v; want both above zero", l.Players, l.Duration)
	}
	if l.Transport != "" && l.Transport != l.URL.Scheme {
		return fmt.Errorf("--transport is %s, but the url is for %s", l.Transport, l.URL.Scheme)
	}
	ctx, stop := context.WithCancel(ctx)
	var c crowd
	defer c.running.Wait()
	defer stop()
	for range l.Players {
		pipe, err := l.dial(ctx)
		if err != nil {
			return err
		}
		c.play(ctx, pipe, packet)
	}
	if err := emit(out, "joined", nil); err != nil {
		return err
	}
	start := c.tally()
	select {
	case <-time.After(l.Duration):
	case <-ctx.Done():
		return ctx.Err()
	}
	if ended := c.ended.Load(); ended > 0 {
		return fmt.Errorf("%d of %d connections ended early", ended, l.Players)
	}
	return l.report(out, start, c.tally())
}

func (l *load) report(out io.Writer, start, end tally) error {
	seconds := end.at.Sub(start.at).Seconds()
	rate := func(count int64) float64 { return float64(count) / seconds / float64(l.Players) }
	return emit(out, "report", map[string]any{
		"players":                  l.Players,
		"seconds":                  seconds,
		"packetsPerPlayerSecond":   rate(end.packets - start.packets),
		"bytesDownPerPlayerSecond": rate(end.down - start.down),
		"bytesUpPerPlayerSecond":   rate(end.up - start.up),
	})
}

func (l *load) dial(ctx context.Context) (transport.Pipe, error) {
	key, err := base64.RawURLEncoding.DecodeString(l.URL.Query().Get(keyParameter))
	if err != nil {
		return nil, fmt.Errorf("the url's key: %w", err)
	}
	if l.URL.Scheme == "udp" {
		return udp.Dial(ctx, l.URL.Host, key, transport.Ticket{})
	}
	pinned := &tls.Config{
		InsecureSkipVerify: true, // the hash stands in for a chain of trust
		VerifyConnection: func(state tls.ConnectionState) error {
			if hash := sha256.Sum256(state.PeerCertificates[0].Raw); !bytes.Equal(hash[:], key) {
				return errors.New("the server's certificate does not match the url's key")
			}
			return nil
		},
	}
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: pinned}}
	return websocket.Dial(ctx, l.URL.Scheme+"://"+l.URL.Host, transport.Ticket{}, client)
}

// play sends on pipe, at a random phase of the tick, and reads, until ctx ends.
func (c *crowd) play(ctx context.Context, pipe transport.Pipe, packet []byte) {
	c.pipes = append(c.pipes, pipe)
	c.running.Go(func() {
		defer pipe.Close()
		time.Sleep(rand.N(tickInterval))
		ticker := time.NewTicker(tickInterval)
		defer ticker.Stop()
		for ; ctx.Err() == nil; <-ticker.C {
			pipe.Send(packet)
		}
	})
	c.running.Go(func() {
		defer c.ended.Add(1)
		for {
			if _, err := pipe.Receive(); err != nil {
				return
			}
			c.received.Add(1)
		}
	})
}

func (c *crowd) tally() tally {
	t := tally{at: time.Now(), packets: c.received.Load()}
	for _, pipe := range c.pipes {
		down, up := pipe.Traffic()
		t.down, t.up = t.down+down, t.up+up
	}
	return t
}

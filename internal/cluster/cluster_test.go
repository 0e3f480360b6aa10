package cluster

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/directory"
)

// distant is a directory whose renewals take a while.
type distant struct {
	directory.Memory
	renewals atomic.Int64
}

func (d *distant) Renew(ctx context.Context, r directory.Renewal) ([]directory.Node, error) {
	d.renewals.Add(1)
	time.Sleep(20 * time.Millisecond)
	return d.Memory.Renew(ctx, r)
}

func TestMadeUpNodesShareRenewalsAndANewNodeIsFoundAtOnce(t *testing.T) {
	shared := &distant{}
	start := func() *Cluster {
		c := New(Config{Shared: shared, Load: func() directory.Load { return directory.Load{} }, Log: slog.New(slog.DiscardHandler)})
		if err := c.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(c.Close)
		return c
	}
	c := start()
	const askers = 200
	var asking sync.WaitGroup
	for range askers {
		asking.Go(func() { c.Node("aaaaaaaaaa") })
	}
	if asking.Wait(); shared.renewals.Load() > askers/2 {
		t.Errorf("%d made-up ids took %d renewals", askers, shared.renewals.Load())
	}
	if _, found := c.Node(start().Self().ID); !found {
		t.Error("a node that has just started is not found")
	}
}

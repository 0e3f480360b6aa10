package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/sametick/sametick/internal/cluster"
	"github.com/sametick/sametick/server"
)

// nodeFlags make a server one of several, and say how it stops.
type nodeFlags struct {
	Redis   string        `env:"SAMETICK_REDIS" placeholder:"URL" help:"Share rooms with the other nodes that use this Redis, such as redis://10.0.0.5:6379."`
	NodeURL string        `env:"SAMETICK_NODE_URL" name:"node-url" placeholder:"URL" help:"This node's own address, for players and other nodes. The default is that of --addr, if it names a host."`
	Drain   time.Duration `env:"SAMETICK_DRAIN" default:"1m" help:"How long matches may go on after SIGTERM."`
	MaxLoad float64       `env:"SAMETICK_MAX_LOAD" default:"0.75" help:"The share of the cores' time that rooms and lobbies may take before new rooms are refused."`
}

func (f nodeFlags) check() error {
	switch _, fits := cluster.HostOf(f.NodeURL); {
	case f.Drain < 0:
		return fmt.Errorf("--drain is %v; it must be 0s or more", f.Drain)
	case !(f.MaxLoad > 0 && f.MaxLoad <= 1):
		return fmt.Errorf("--max-load is %v; it must be above 0 and at most 1", f.MaxLoad)
	case f.NodeURL == "":
	case f.Redis == "":
		return errors.New("--node-url is for one of several nodes; give --redis too")
	case !fits:
		return fmt.Errorf("--node-url is %.80q; it must look like https://a.example.com", f.NodeURL)
	}
	return nil
}

// node is nil without --redis. The caller closes its directory.
func (f nodeFlags) node(p *program) (*server.Node, error) {
	if f.Redis == "" {
		return nil, nil
	}
	if p.OpenRedis == nil {
		return nil, usagef("this program was built without Redis; set cli.Options.OpenRedis to the Open of package lobby/redis")
	}
	directory, err := p.OpenRedis(f.Redis)
	if err != nil {
		return nil, usagef("--redis: %w", err)
	}
	return &server.Node{Directory: directory, URL: f.NodeURL}, nil
}

// nameNode gives a node, which may be nil, the address that it listens on if it has no other.
func nameNode(node *server.Node, own string, anyHost bool) error {
	if node == nil {
		return nil
	}
	if node.URL == "" && anyHost {
		return usagef("--redis needs --node-url, the address at which players and other nodes reach this one, such as https://a.example.com")
	}
	node.URL = cmp.Or(node.URL, own)
	return nil
}

// untilDrained ends at SIGINT. After SIGTERM it ends with the last match, at the deadline, or at
// the next signal. A signal after its end ends the process.
func (h *host) untilDrained(ctx context.Context, deadline time.Duration) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		defer stop()
		for draining := false; ; draining = true {
			select {
			case <-ctx.Done():
				return
			case received := <-signals:
				if draining || received != syscall.SIGTERM {
					return
				}
			}
			go func() {
				patient, cancel := context.WithTimeout(ctx, deadline)
				defer cancel()
				h.log.Info("draining: no new rooms, and matches may end", "deadline", deadline.String())
				_ = h.server.Drain(patient) // Close ends what is left
				stop()
			}()
		}
	}()
	return ctx, stop
}

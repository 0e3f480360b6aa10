// Package redis shares a directory between nodes through Redis or Valkey. Only a
// program that imports it links a Redis client.
package redis

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/lobby"
)

const prefix = "{sametick}:"

//go:embed directory.lua
var source string

var script = redis.NewScript(source)

type shared struct{ client *redis.Client }

var _ directory.Shared = shared{}

// Open takes an address such as redis://:password@10.0.0.5:6379/0, or rediss:// for TLS. It connects when
// it is first used. It turns go-redis's own log off, since a server logs the directory's failures itself.
func Open(address string) (lobby.Directory, error) {
	options, err := redis.ParseURL(address)
	if _, quotesPassword := errors.AsType[*url.Error](err); quotesPassword {
		err = errors.New("it is not a URL")
	}
	if err != nil {
		return nil, fmt.Errorf("the address must look like redis://:password@host:6379/0: %w", err)
	}
	logging.Disable()
	// A node tries again by itself, and a step that ran twice would give the wrong answer.
	options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true
	return shared{redis.NewClient(options)}, nil
}

func (d shared) run(ctx context.Context, method string, args ...any) *redis.Cmd {
	answer := script.Run(ctx, d.client, []string{prefix}, append([]any{method, directory.Lease.Milliseconds()}, args...)...)
	if redis.HasErrorPrefix(answer.Err(), "LAPSED") {
		answer.SetErr(directory.ErrLapsed)
	}
	return answer
}

func marked(args []any, mark string, names []string) []any {
	for _, name := range names {
		args = append(args, mark+name)
	}
	return args
}

func (d shared) Renew(ctx context.Context, r directory.Renewal) ([]directory.Node, error) {
	node, _ := json.Marshal(r.Node) // it is plain data
	args := []any{r.Node.ID, node, r.Node.Rooms, r.Serial, r.Whole}
	living, err := d.run(ctx, "renew", marked(marked(marked(args, "+", r.Held), "-", r.Freed), "=", r.Arrived)...).StringSlice()
	nodes := make([]directory.Node, len(living))
	for i, text := range living {
		err = errors.Join(err, json.Unmarshal([]byte(text), &nodes[i]))
	}
	return nodes, err
}

func (d shared) Leave(ctx context.Context, node string) error {
	return d.run(ctx, "leave", node).Err()
}

func (d shared) Holder(ctx context.Context, asker, name string) (string, error) {
	return d.run(ctx, "holder", asker, name).Text()
}

func (d shared) Claim(ctx context.Context, node, name string, force bool) (string, error) {
	return d.run(ctx, "claim", node, name, force).Text()
}

func (d shared) Place(ctx context.Context, placement string, among []string) (string, error) {
	return d.run(ctx, "place", marked([]any{placement}, "", among)...).Text()
}

func (d shared) Close() error { return d.client.Close() }

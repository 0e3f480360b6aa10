// Package cluster is one node among others: its lease and names in their shared
// directory, what it knows of them, and the sealed calls between them. It knows no game.
//
// Hold and Drop wait for nothing, so a tick may call them. While the directory is
// away or refilling, a node goes by the nodes that it last knew.
package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/directory"
)

const (
	renewPeriod = 250 * time.Millisecond
	// patience is how long a join waits for the directory.
	patience = time.Second
	// memory is how long a node that has gone is remembered, so that its players can be told.
	memory   = 10 * time.Minute
	idLength = 10
	keySize  = 32
)

// Config describes the own node.
type Config struct {
	Shared directory.Shared
	URL    string
	Offers []string
	Load   func() directory.Load
	Log    *slog.Logger
}

// HostOf returns the host's name in a node's URL, and whether a route can be added to that.
func HostOf(address string) (host string, ok bool) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || strings.ContainsAny(address, "?#") {
		return "", false
	}
	return u.Hostname(), u.Hostname() != ""
}

// Cluster is the own node's view.
type Cluster struct {
	config  Config
	self    directory.Node
	web     *http.Client
	replays replays
	stop    context.CancelFunc
	running sync.WaitGroup

	// writing keeps a claim from crossing a renewal that frees the same name.
	writing sync.RWMutex
	serial  int64

	mu      sync.Mutex
	held    map[string]int
	changed map[string]bool
	arrived []string
	peers   map[string]peer // the own node too
	down    bool            // the last renewal failed
	sentAt  time.Time       // when it began
	sureAt  time.Time       // when every node has had time to refill the directory
}

type peer struct {
	directory.Node
	seen time.Time
	// lease ends when the node has gone.
	lease context.Context
	end   context.CancelFunc
}

func (p peer) gone() bool { return p.lease == nil || p.lease.Err() != nil }

// New returns a node that has not started.
func New(config Config) *Cluster {
	self := directory.Node{ID: strings.ToLower(rand.Text()[:idLength]), URL: config.URL, Offers: config.Offers, Key: make([]byte, keySize)}
	_, _ = rand.Read(self.Key) // it never fails
	return &Cluster{config: config, self: self, web: newClient(), held: map[string]int{}, changed: map[string]bool{}, peers: map[string]peer{}}
}

// Start takes a lease, and keeps it until Close.
func (c *Cluster) Start() error {
	const startPatience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), startPatience)
	defer cancel()
	if err := c.send(ctx, true); err != nil {
		return err
	}
	alive, stop := context.WithCancel(context.Background())
	c.stop = stop
	c.running.Go(func() {
		ticker := time.NewTicker(renewPeriod)
		defer ticker.Stop()
		for {
			select {
			case <-alive.Done():
				return
			case <-ticker.C:
				c.renew(func() bool { return true })
			}
		}
	})
	return nil
}

// Close gives the lease up.
func (c *Cluster) Close() {
	if c.stop == nil {
		return
	}
	c.stop()
	c.running.Wait()
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	c.down = true // so that no late join renews
	c.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = c.config.Shared.Leave(ctx, c.self.ID) // or else it runs out
	c.web.CloseIdleConnections()
}

// Self is the own node, without its load.
func (c *Cluster) Self() directory.Node { return c.self }

// Hold has the node keep a name, until Drop has been called as often. Both do nothing on a nil cluster.
func (c *Cluster) Hold(names ...string) { c.count(names, 1) }

// Drop undoes Hold.
func (c *Cluster) Drop(names ...string) { c.count(names, -1) }

func (c *Cluster) count(names []string, by int) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range names {
		c.changed[name] = true
		if c.held[name] += by; c.held[name] == 0 {
			delete(c.held, name)
		}
	}
}

// Arrived says that a placement is now part of the node's load, or never will be.
func (c *Cluster) Arrived(placement string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.arrived = append(c.arrived, placement)
}

// Publish returns once the directory has the names that are held, unless it is away.
func (c *Cluster) Publish() {
	if !c.isDown() {
		c.renew(func() bool { return !c.down && len(c.changed) > 0 })
	}
}

func (c *Cluster) isDown() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.down
}

// renew asks whether it is needed once it has its turn, under the lock.
func (c *Cluster) renew(needed func() bool) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	wasDown, goOn := c.down, needed()
	c.mu.Unlock()
	if !goOn {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := directory.ErrLapsed
	if !wasDown {
		err = c.send(ctx, false)
	}
	if errors.Is(err, directory.ErrLapsed) {
		c.mu.Lock()
		c.sureAt = time.Now().Add(directory.Lease)
		c.mu.Unlock()
		if err = c.send(ctx, true); err == nil {
			c.config.Log.Info("the directory has this node's rooms again")
		}
	}
	if err != nil && !wasDown {
		c.config.Log.Warn("the directory is out of reach; matches go on, and joins go by the nodes last known", "error", err)
	}
}

func (c *Cluster) send(ctx context.Context, whole bool) error {
	c.serial++
	r := directory.Renewal{Node: c.self, Serial: c.serial, Whole: whole}
	c.mu.Lock()
	for name := range c.changed {
		if c.held[name] > 0 {
			r.Held = append(r.Held, name)
		} else {
			r.Freed = append(r.Freed, name)
		}
	}
	if whole {
		r.Held, r.Freed = slices.Collect(maps.Keys(c.held)), nil
	}
	r.Arrived, c.arrived, c.changed, c.sentAt = c.arrived, nil, map[string]bool{}, time.Now()
	c.mu.Unlock()
	r.Node.Load = c.config.Load()
	nodes, err := c.config.Shared.Renew(ctx, r)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down = err != nil; c.down {
		return err
	}
	now := time.Now()
	for _, node := range nodes {
		p := c.peers[node.ID]
		if p.Node, p.seen = node, now; p.gone() {
			p.lease, p.end = context.WithCancel(context.Background())
		}
		c.peers[node.ID] = p
	}
	for id, p := range c.peers {
		if p.seen.Before(now) && now.After(c.sureAt) {
			p.end()
		}
		if p.gone() && now.Sub(p.seen) > memory {
			delete(c.peers, id)
		}
	}
	return nil
}

// Sure says that what the directory lacks does not exist.
func (c *Cluster) Sure() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.down && time.Now().After(c.sureAt)
}

// Nodes are the living, in the order of their ids. The own is among them.
func (c *Cluster) Nodes() (nodes []directory.Node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.peers {
		if !p.gone() {
			nodes = append(nodes, p.Node)
		}
	}
	slices.SortFunc(nodes, func(a, b directory.Node) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}

// Node finds one, which may have gone. It asks the directory about one that it has never heard of.
func (c *Cluster) Node(id string) (directory.Node, bool) {
	if p, ok := c.peer(id); ok || len(id) != idLength || c.isDown() {
		return p.Node, ok
	}
	// Anyone can make an id up, so all who wait share the next renewal.
	asked := time.Now()
	c.renew(func() bool { return !c.down && !c.sentAt.After(asked) })
	p, ok := c.peer(id)
	return p.Node, ok
}

func (c *Cluster) peer(id string) (peer, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, ok := c.peers[id]
	return p, ok
}

// ask gives the directory a moment to answer, unless it is known to be away.
func (c *Cluster) ask(ctx context.Context, question func(context.Context) (string, error)) (string, error) {
	if c.isDown() {
		return "", directory.ErrLapsed
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return question(ctx)
}

// suspects turns the directory's answer into the nodes that may have a name.
func (c *Cluster) suspects(holder string, err error) []directory.Node {
	if node, ok := c.Node(holder); ok {
		return []directory.Node{node}
	}
	if err != nil || !c.Sure() {
		return c.Nodes()
	}
	return nil
}

// Locate returns the nodes that may have a name: one or none, or all if the directory cannot say.
func (c *Cluster) Locate(ctx context.Context, name string) []directory.Node {
	return c.suspects(c.ask(ctx, func(ctx context.Context) (string, error) { return c.config.Shared.Holder(ctx, c.self.ID, name) }))
}

func (c *Cluster) claim(ctx context.Context, name string, force bool) (string, error) {
	return c.ask(ctx, func(ctx context.Context) (string, error) {
		c.writing.RLock()
		defer c.writing.RUnlock()
		return c.config.Shared.Claim(ctx, c.self.ID, name, force)
	})
}

// Claim holds a name, unless another node is known to have it.
func (c *Cluster) Claim(ctx context.Context, name string) (ok bool) {
	c.Hold(name)
	if before, _ := c.claim(ctx, name, false); before != "" && before != c.self.ID {
		c.Drop(name)
		return false
	}
	return true
}

// Take makes a name that is held this node's, whoever had it. It returns the nodes that may have had it.
func (c *Cluster) Take(ctx context.Context, name string) []directory.Node {
	return c.suspects(c.claim(ctx, name, true))
}

// Place chooses the least loaded of some nodes, and returns its index.
func (c *Cluster) Place(ctx context.Context, placement string, among []directory.Node) int {
	ids := make([]string, len(among))
	for i, node := range among {
		ids[i] = node.ID
	}
	id, _ := c.ask(ctx, func(ctx context.Context) (string, error) { return c.config.Shared.Place(ctx, placement, ids) })
	if i := slices.Index(ids, id); i >= 0 {
		return i
	}
	return max(0, slices.Index(ids, c.self.ID)) // without the directory, each node keeps what it is asked for
}

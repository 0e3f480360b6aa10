package roomtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

const (
	// watchPeriod is how often a client's timeouts are looked at.
	watchPeriod = 100 * time.Millisecond
	// joinTrips are the round trips of the join step and a handshake.
	joinTrips = 3
	joinLimit = time.Minute
)

var errCut = errors.New("the network is cut")

// Client is a player's session, and the world around it. The match calls its
// Frame. A test may change its fields between runs.
type Client struct {
	*client.Session
	// Bot, if set, is called before each frame.
	Bot client.Bot
	// Network is this client's own.
	Network Network
	// Hidden stops its frames, as in a tab that is out of sight. Packets still arrive.
	Hidden bool

	match    *Match
	options  client.Options
	who      room.Join
	random   func() float64
	core     *session.Session
	pipe     *pipe
	frameAt  time.Duration
	watchAt  time.Duration
	cutUntil time.Duration
	asleep   time.Duration // until when
	attempt  *attempt
}

// attempt is a join step and a dial that are under way.
type attempt struct {
	request seats.Request
	endsAt  time.Duration
}

// Join seats a new player, and lets time pass until they have the room's state.
// It fails the test if they are refused.
func (m *Match) Join(name string) *Client {
	m.t.Helper()
	c, err := m.Connect(client.Options{Name: name, Predict: m.options.Predict})
	if err != nil {
		m.t.Fatalf("roomtest: %s could not join: %v", name, err)
	}
	return c
}

// JoinBots seats n players that a bot plays.
func (m *Match) JoinBots(n int, newBot func() client.Bot) []*Client {
	m.t.Helper()
	clients := make([]*Client, n)
	for i := range clients {
		clients[i] = m.Join(fmt.Sprintf("bot %d", i+1))
		clients[i].Bot = newBot()
	}
	return clients
}

// Connect is Join with a client's options, and returns a refusal. Of the
// transports, WebSocket is a pipe that both ends take to be lossless.
func (m *Match) Connect(options client.Options) (*Client, error) {
	return m.ConnectAs(server.Identity{}, options)
}

// ConnectAs is Connect for someone whom a server's Authenticate has given this
// identity. The match has one room, so the identity has no Room or Options.
func (m *Match) ConnectAs(identity server.Identity, options client.Options) (*Client, error) {
	if identity.Room != "" || identity.Options != nil {
		return nil, errors.New("roomtest: the room is already open; leave the identity's Room and Options out")
	}
	who := room.Join{UID: identity.UID, Guest: identity.UID == "", Name: cmp.Or(identity.Name, options.Name), Spectator: options.Spectate}
	if identity.Data != nil {
		var err error
		if who.Data, err = room.DataOf(identity.Data); err != nil {
			return nil, fmt.Errorf("roomtest: the identity's Data: %w", err)
		}
	}
	if options.NewGame == nil {
		options.NewGame = m.options.NewGame
	}
	if options.NewGame == nil && m.match.Config().Sync == room.Rollback {
		m.t.Logf("roomtest: without Options.NewGame, %s sends inputs and sees nothing", options.Name)
		options.Simulate = client.InputsOnly
	}
	c := &Client{Network: m.options.Network, match: m, options: options, who: who, random: rand.New(rand.NewPCG(m.random.Uint64(), 0)).Float64}
	s, err := client.Connect(session.WithDriver(context.Background(), (*driver)(c)), options)
	if err != nil {
		return nil, err
	}
	c.Session, c.frameAt = s, m.now+time.Duration(c.random()*float64(time.Second)/float64(m.options.FrameHz))
	return c, nil
}

// driver is a Client as what runs its session.
type driver Client

func (d *driver) Start(request seats.Request, setup session.Setup) (*session.Session, func() time.Duration) {
	m := d.match
	if d.core == nil { // a refused join may start again
		m.clients = append(m.clients, (*Client)(d))
	}
	d.core = session.New(m.now, request, setup, m.options.Age)
	m.RunUntil(joinLimit, func() bool { return d.core.Ready() || d.core.Status == session.Closed })
	return d.core, m.Now
}

// Cut loses all of the client's packets for a while, and lets no new connection through.
func (c *Client) Cut(d time.Duration) { c.cutUntil = c.match.now + d }

// Disconnect is Cut, and both ends also see the connection close at once.
func (c *Client) Disconnect(d time.Duration) {
	if c.Cut(d); c.pipe != nil {
		c.pipe.reset()
	}
}

// Sleep stops the client's machine for a while: no frames, no timers and no network.
func (c *Client) Sleep(d time.Duration) {
	c.Cut(d)
	c.asleep = c.cutUntil
}

// Reload drops the session as a page reload does, and returns the one that resumes its seat.
func (c *Client) Reload() *Client {
	m := c.match
	m.t.Helper()
	c.core.Close(string(room.Left), "the page was reloaded")
	next, err := m.Connect(client.Options{Resume: c.ResumeToken(), World: c.options.World, Predict: c.options.Predict, Transport: c.options.Transport, NewGame: c.options.NewGame, Simulate: c.options.Simulate})
	if err != nil {
		m.t.Fatalf("roomtest: the seat was not resumed after a reload: %v", err)
	}
	next.Bot, next.Network = c.Bot, c.Network
	return next
}

func (c *Client) isCut() bool { return c.match.now < c.cutUntil }

func (c *Client) advance() {
	m := c.match
	if m.now < c.asleep {
		return
	}
	if c.pipe != nil {
		c.pipe.pollClient()
	}
	if m.now >= c.watchAt {
		c.watchAt = m.now + watchPeriod
		if request, ok := c.core.Tick(m.now); ok {
			c.attempt = &attempt{request, m.now + joinTrips*2*c.Network.Latency}
		}
	}
	if c.attempt != nil && m.now >= c.attempt.endsAt {
		c.connect()
	}
	if c.Session == nil || c.Hidden || m.now < c.frameAt {
		return
	}
	period := time.Second / time.Duration(m.options.FrameHz)
	c.frameAt += (1 + (m.now-c.frameAt)/period) * period
	if c.Bot != nil && c.core.Status != session.Closed {
		c.Bot(c.Session, c.random)
	}
	c.Frame()
}

// connect ends an attempt, as a server's join step and transport would.
func (c *Client) connect() {
	m, request := c.match, &c.attempt.request
	if c.attempt = nil; c.isCut() {
		c.core.Failed(m.now, nil, errCut)
		return
	}
	grant, refusal := m.join(request, c.who)
	if refusal != nil {
		c.core.Failed(m.now, refusal, refusal)
		return
	}
	ticket, _ := seats.ParseTicket(grant.Ticket)
	claim, _ := m.seats.Redeem(m.now, ticket)
	_, fresh := m.seats.Open(claim)
	c.pipe = m.newPipe(c)
	lossy := c.options.Transport != client.WebSocket
	c.pipe.receiver = m.match.Open(claim.Seat, claim.Seat.Join, (*serverEnd)(c.pipe), match.Link{Fresh: fresh, Lossy: lossy})
	c.core.Opened(m.now, grant, (*clientEnd)(c.pipe), lossy)
}

func (m *Match) join(request *seats.Request, who room.Join) (seats.Grant, *seats.Refusal) {
	switch refusal := request.Check(netcode.Protocol); {
	case refusal != nil:
		return seats.Grant{}, refusal
	case request.Resume != "":
		return m.seats.Resume(m.now, request)
	case m.match.Ending() != nil:
		return seats.Grant{}, seats.Refuse(seats.CodeUnknownRoom, "the room has closed")
	}
	return m.seats.Reserve(m.now, struct{}{}, m.match.Terms(), request, who)
}

// Package server runs games' rooms for real players. A [Server] is an
// http.Handler with the routes POST /join, POST /rooms, GET /connect, GET /script/HASH,
// POST /lobbies/… and POST /node, so it mounts in any program. It can listen for UDP beside it.
//
// Rooms step on a few scheduler loops, at most one a core. A fault in a game
// closes its room at worst, and a slow step does not hold up the others.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/sametick/sametick/internal/cluster"
	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/limits"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
	"github.com/sametick/sametick/internal/transport/udp"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/room"
)

const (
	defaultMaxRooms = 10_000
	maxLoops        = 64
	// closePatience is how long Close waits for players to hear that their rooms have ended.
	closePatience = 2 * time.Second
)

// Game is a game that a server offers.
type Game struct {
	// Name is what clients ask for.
	Name string
	// New returns the state of a new room, such as &Arena{}.
	New func() room.Game
	// Hash, if set, names this build of the game in its recordings.
	Hash string
	// Sync, if set, takes the place of the game's own Config.Sync.
	Sync room.Sync
	// Code is a script's, such as Program.Code. Under rollback alone it is served, and admits SDK clients.
	Code func() string
}

// Options set a server up. It needs Games, or Lobbies.
type Options struct {
	// Games are those on offer. The first is for clients that name none.
	Games []Game
	// Lobbies, if set, serves those of relay games.
	Lobbies *Lobbies
	// UDPAddr is where to listen for Go clients, such as ":7350". They dial the
	// host that they joined through. Without it there is only WebSocket.
	UDPAddr string
	// WebTransport, if set, offers that too. Package server/webtransport makes the value.
	WebTransport WebTransport
	// Origins, if any, are the only web origins whose pages may play, such as "https://example.com".
	Origins []string
	// TrustedProxies are the addresses or networks, such as "10.0.0.0/8", whose X-Forwarded-For
	// and X-Forwarded-Host take the place of a request's RemoteAddr and Host.
	TrustedProxies []string
	// Authenticate, if set, is asked about each join, with the client's token or "".
	// An error refuses the client, who is shown its text; so does a panic. Without it all are guests.
	Authenticate func(r *http.Request, token string) (Identity, error)
	// OnReport is given the games' reports, off the tick. After an error it is
	// given the same one again, first within two seconds, for up to an hour.
	OnReport func(ctx context.Context, report Report) error
	// ReportURL has them posted there instead, until it answers 2xx, and signed
	// with ReportSecret as Standard Webhooks describes. With neither they are logged.
	ReportURL, ReportSecret string
	// HashEvery logs each room's state hash once in so many ticks, if it is set.
	HashEvery int
	// RecordDir, if set, is a folder that gets a recording of each room.
	RecordDir string
	// OnTick, if set, is called after each step of each room, from many goroutines. It must be quick.
	OnTick func(Tick)
	// MaxRooms is the most rooms and lobbies at once. The default is 10,000.
	MaxRooms int
	// PlayersPerAddress is the most from one address, from which its other limits follow. The default is 512.
	PlayersPerAddress int
	// MaxLoad is the share of the loops' time, one loop a core, above which no room or lobby opens.
	// The default is 0.75, and 1 never refuses.
	MaxLoad float64
	// Node, if set, makes this server one of several.
	Node *Node
	// Network, if set, puts a simulated network in front of every player, for development.
	Network *Network
	// Portable uses the plain sockets of macOS and Windows on Linux too.
	Portable bool
	// Logger gets the games' logs and faults. The default is slog's.
	Logger *slog.Logger
}

// Network is a simulated network. Each condition applies to each direction.
type Network struct {
	Latency time.Duration
	// Jitter is added to the latency, evenly from none up to this.
	Jitter time.Duration
	// Loss, Duplicate and Reorder are percentages of packets.
	Loss, Duplicate, Reorder float64
	// Bandwidth is bytes a second for each player. 0 is unlimited.
	Bandwidth int
}

// Server hosts rooms until it is closed.
type Server struct {
	log          *slog.Logger
	origins      []string
	proxies      proxy.Trusted
	limits       *limits.Limits
	sockets      sync.Map // by net.Conn, the func that stops counting it
	maxRooms     int
	maxLoad      float64
	hashEvery    int
	authenticate func(*http.Request, string) (Identity, error)
	onTick       func(Tick)
	courier      *courier
	archive      *archive // nil without RecordDir
	games        []*offer
	began        time.Time
	network      atomic.Pointer[netsim.Conditions] // nil unless simulated
	mux          *http.ServeMux
	udp          *udp.Server // nil without UDPAddr
	ws           *websocket.Server
	wt           transport.Endpoint // nil without WebTransport
	loops        []*loop

	cluster    *cluster.Cluster // nil without Node
	host       string           // of the node's URL
	partyTurns [64]sync.Mutex
	unanswered rate.Sometimes

	badPackets atomic.Uint64
	faults     atomic.Uint64
	hung       atomic.Int64
	living     sync.WaitGroup // rooms and lobbies
	closeOnce  sync.Once

	mu        sync.Mutex // guards the rest
	seats     *seats.Table[*hosted]
	directory *directory.Local
	foyer     *foyer             // nil without Lobbies
	rooms     map[string]*hosted // that can be joined, by id
	phases    []*phase
	totals    Totals
	count     int // rooms and lobbies, closing ones included
	closing   bool
	draining  bool
	parties   map[string]*hosted // that were matchmade, by name
}

// New checks each game by making a room of it, and starts the server.
func New(options Options) (*Server, error) {
	s := &Server{
		log:      cmp.Or(options.Logger, slog.Default()),
		maxRooms: cmp.Or(options.MaxRooms, defaultMaxRooms), began: time.Now(), mux: http.NewServeMux(),
		hashEvery: options.HashEvery, authenticate: options.Authenticate, onTick: options.OnTick,
		seats: seats.NewTable[*hosted](rand.Reader), directory: directory.NewLocal(), rooms: map[string]*hosted{},
		maxLoad: cmp.Or(options.MaxLoad, defaultMaxLoad), parties: map[string]*hosted{}, unanswered: rate.Sometimes{Interval: time.Second},
	}
	if !(s.maxLoad > 0 && s.maxLoad <= 1) {
		return nil, fmt.Errorf("MaxLoad is %v; it must be above 0 and at most 1, or 0 for the default", s.maxLoad)
	}
	s.totals = newTotals()
	if s.maxRooms < 0 {
		return nil, fmt.Errorf("MaxRooms is %d; it must be above 0, or 0 for the default", s.maxRooms)
	}
	if n := options.PlayersPerAddress; n < 0 || n > limits.MaxPlayers {
		return nil, fmt.Errorf("PlayersPerAddress is %d; it must be from 1 to %d, or 0 for the default", n, limits.MaxPlayers)
	}
	s.limits = limits.New(cmp.Or(options.PlayersPerAddress, limits.DefaultPlayers), s.clock)
	if s.hashEvery < 0 {
		return nil, fmt.Errorf("HashEvery is %d; it must be above 0, or 0 for never", s.hashEvery)
	}
	var err error
	if s.origins, err = parseOrigins(options.Origins); err != nil {
		return nil, err
	}
	if s.proxies, err = proxy.Parse(options.TrustedProxies); err != nil {
		return nil, fmt.Errorf("TrustedProxies: %w", err)
	}
	if s.archive, err = newArchive(options.RecordDir, s.log); err != nil {
		return nil, err
	}
	s.courier, err = newCourier(options, s.log)
	if err := errors.Join(err, s.offerLobbies(options.Lobbies), s.offer(options.Games)); err != nil {
		return nil, err
	}
	if options.Network != nil {
		s.network.Store(&netsim.Conditions{})
		if err := s.SetNetwork(*options.Network); err != nil {
			return nil, err
		}
	}
	loops := min(runtime.GOMAXPROCS(0), maxLoops)
	if err := s.listen(options, loops); err != nil {
		return nil, err
	}
	if err := s.listenWebTransport(options, loops); err != nil {
		return nil, errors.Join(err, s.closeTransports())
	}
	s.mux.HandleFunc("POST /join", s.serveJoin)
	s.mux.HandleFunc("OPTIONS /join", servePreflight)
	s.mux.HandleFunc("POST /rooms", s.serveRooms)
	s.mux.HandleFunc("OPTIONS /rooms", servePreflight)
	s.mux.Handle("GET /connect", s.ws)
	s.mux.HandleFunc("GET /script/{hash}", s.serveScript)
	for id := range loops {
		pollers := []transport.Poller{s.ws.Poller(id)}
		if s.udp != nil {
			pollers = append(pollers, s.udp.Poller(id))
		}
		if s.wt != nil {
			pollers = append(pollers, s.wt.Poller(id))
		}
		s.loops = append(s.loops, startLoop(s, id, pollers))
	}
	if err := s.becomeNode(options.Node); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) listen(options Options, loops int) (err error) {
	s.ws, err = websocket.NewServer(websocket.Config{Loops: loops, Admit: s.admit(false), Portable: options.Portable})
	if err != nil || options.UDPAddr == "" {
		return err
	}
	s.udp, err = udp.Listen(options.UDPAddr, udp.Config{Loops: loops, Admit: s.admit(true), Portable: options.Portable})
	if err != nil {
		return errors.Join(err, s.ws.Close())
	}
	return nil
}

func (s *Server) clock() time.Duration { return time.Since(s.began) }

// ServeHTTP answers players. They use no cookies, so any origin is allowed unless
// Options.Origins says otherwise.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r = s.proxies.Original(r)
	w.Header().Set("Access-Control-Allow-Origin", "*")
	if origin := r.Header.Get("Origin"); r.Method != http.MethodOptions && !s.allows(origin, r.Host) {
		refuse(w, seats.Refuse(codeOrigin, "this server does not admit pages from %.100q", origin))
		return
	}
	s.mux.ServeHTTP(w, r)
}

// Listener wraps the TCP listener of an HTTPS server, so that its WebSocket
// connections can take the fast path. They work without it, at more CPU.
func Listener(l net.Listener) net.Listener { return websocket.Listener(l) }

// SetNetwork changes the simulated network of a server that was given one.
func (s *Server) SetNetwork(network Network) error {
	conditions := netsim.Conditions(network)
	if s.network.Load() == nil {
		return errors.New("the network is only simulated if Options.Network is set")
	}
	if err := conditions.Check(); err != nil {
		return fmt.Errorf("simulated network: %w", err)
	}
	s.network.Store(&conditions)
	return nil
}

// Stats are a server's figures at one moment.
type Stats struct {
	// Players counts the seats that are held or promised.
	Rooms, Lobbies, Players int
	// TickLateP99 is how late ticks started, over about the last ten seconds.
	TickLateP99 time.Duration
	// BadPackets counts what was dropped as unreadable, forged or replayed. A datagram
	// for a connection that has just ended cannot be told from those, so a resume may add a few.
	BadPackets uint64
	// Hung counts steps, and starts of rooms, that have not returned. Go cannot stop
	// one, so while this is above 0 the process is unhealthy, and should be replaced.
	Hung int
	// Load is what MaxLoad is compared with.
	Load float64
	// Nodes counts those that this one knows to be alive, itself too. It is 0 without Options.Node.
	Nodes int
	// Draining says that the server takes no new rooms, since it is on its way to a stop.
	Draining bool
}

// Stats returns the current figures.
func (s *Server) Stats() Stats {
	stats := Stats{BadPackets: s.badPackets.Load() + s.ws.Dropped(), Hung: int(s.hung.Load())}
	if s.udp != nil {
		stats.BadPackets += s.udp.Dropped()
	}
	if s.wt != nil {
		stats.BadPackets += s.wt.Dropped()
	}
	var late []time.Duration
	for _, l := range s.loops {
		late = l.lateness.appendRecent(late, s.clock())
	}
	if slices.Sort(late); len(late) > 0 {
		stats.TickLateP99 = late[len(late)*99/100]
	}
	if s.cluster != nil {
		stats.Nodes = len(s.cluster.Nodes())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	stats.Load, stats.Draining = s.load(), s.draining || s.closing
	for _, game := range s.games {
		for r := range s.roomsOf(game) {
			stats.Rooms++
			stats.Players += s.seats.Taken(s.clock(), r)
		}
	}
	for _, entry := range s.directory.All(directory.Lobby) {
		stats.Lobbies++
		stats.Players += entry.Players
	}
	return stats
}

// Close ends every room, gives players a moment to hear why and the last reports
// a moment to be delivered, and stops all that the server started.
func (s *Server) Close() (err error) {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.closing = true
		s.mu.Unlock()
		deadline := s.clock() + closePatience
		for _, l := range s.loops {
			l.post(func() { l.drain(deadline) })
		}
		s.living.Wait()
		if s.cluster != nil {
			s.cluster.Close()
		}
		for _, l := range s.loops {
			l.stop()
		}
		s.courier.close()
		s.archive.close()
		err = s.closeTransports()
	})
	return err
}

func (s *Server) closeTransports() error {
	err := s.ws.Close()
	if s.udp != nil {
		err = errors.Join(err, s.udp.Close())
	}
	if s.wt != nil {
		err = errors.Join(err, s.wt.Close())
	}
	return err
}

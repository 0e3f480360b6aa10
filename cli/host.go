package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sametick/sametick/cli/internal/spool"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

const (
	// The timeouts hold for requests. A connection sheds them when it becomes a WebSocket.
	headerTimeout = 5 * time.Second
	readTimeout   = 10 * time.Second
	writeTimeout  = 5 * time.Minute // a page's largest file, on a slow line
	idleTimeout   = time.Minute
	maxHeader     = 32 << 10

	// requestPatience is how long a stopping server waits for requests under way.
	requestPatience = time.Second
	healthPeriod    = time.Second
)

// host is a game's server on its ports.
type host struct {
	*program
	game     Game
	server   *server.Server
	listener net.Listener
	routes   *http.ServeMux
	logs     *spool.Writer
	// url can be dialled from this machine.
	url string
	// adminURL is empty without an admin address.
	adminURL string
	// prepare, if set, runs while requests are answered, and before the greeting.
	prepare func(context.Context) error
	// alongside, if set, runs from the greeting until the context ends.
	alongside func(context.Context)
}

type listeningLine struct {
	Event    string `json:"event"`
	URL      string `json:"url"`
	AdminURL string `json:"adminUrl,omitempty"`
}

type stoppedLine struct {
	Event         string  `json:"event"`
	TickLateP99Ms float64 `json:"tickLateP99Ms"`
	Rooms         int     `json:"rooms"`
	Players       int     `json:"players"`
	BadPackets    uint64  `json:"badPackets"`
}

func checkAddr(flag, addr string) error {
	_, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return fmt.Errorf("%s is %.80q; it must be HOST:PORT or :PORT, with a port from 0 to 65535", flag, addr)
	}
	return nil
}

// listen binds TCP and UDP to one port number, or each to a free one for port 0.
// The caller must then run the host.
func (p *program) listen(game Game, code func() string, addr string, options server.Options, secure *tls.Config) (*host, error) {
	if p.OnReport != nil && options.ReportURL != "" {
		return nil, usagef("this program takes reports itself, in cli.Options.OnReport; leave --report-url out")
	}
	options.Authenticate, options.OnReport = p.Authenticate, p.OnReport
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, listenError(addr, err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	name, port, _ := net.SplitHostPort(addr) // Listen has accepted it
	udpHost := bound.IP.String()
	if bound.IP.IsUnspecified() {
		name, udpHost = "127.0.0.1", ""
	}
	scheme := "http://"
	if secure != nil {
		scheme = "https://"
	}
	url := scheme + net.JoinHostPort(name, strconv.Itoa(bound.Port))
	if err := nameNode(options.Node, url, bound.IP.IsUnspecified()); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	logs := spool.New(p.Stderr, p.log)
	p.log = newLogger(logs, p.json)
	options.UDPAddr, options.Logger = net.JoinHostPort(udpHost, port), p.log
	if options.Games = append(game.offer(code), options.Games...); game.isRelay() && options.Lobbies == nil {
		options.Lobbies = &server.Lobbies{}
	}
	h := &host{program: p, game: game, listener: listener, logs: logs, routes: http.NewServeMux(), url: url}
	if h.server, err = server.New(options); err != nil {
		if _, ofSocket := errors.AsType[*net.OpError](err); ofSocket {
			err = socketError(addr, options.WebTransport, err)
		}
		logs.Close()
		return nil, errors.Join(err, listener.Close())
	}
	if secure != nil {
		h.listener = tls.NewListener(server.Listener(listener), secure)
	}
	h.routes.Handle("/join", h.server)
	h.routes.Handle("/connect", h.server)
	for _, route := range []string{"POST /rooms", "OPTIONS /rooms", "POST /node", "/lobbies/list", "/lobbies/create", "/lobbies/join"} {
		h.routes.Handle(route, h.server)
	}
	if slices.ContainsFunc(options.Games, func(g server.Game) bool { return g.Code != nil }) {
		h.routes.Handle("/script/{hash}", h.server)
	}
	return h, nil
}

// offer is the game for a server, or nothing for a relay game.
func (g Game) offer(code func() string) []server.Game {
	if g.isRelay() {
		return nil
	}
	return []server.Game{{Name: g.Name, New: g.New, Hash: g.identity().Hash, Sync: g.sync, Code: code}}
}

func listenError(addr string, err error) error {
	return fmt.Errorf("cannot listen on %s: %w\nIf another program has the port, stop it; or choose another address with --addr, where port 0 picks a free one", addr, err)
}

// servePage gives the page, which may be nil, every address that is not yet taken.
func (h *host) servePage(site http.Handler) {
	h.routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "the page can only be read", http.StatusMethodNotAllowed)
		case site != nil:
			site.ServeHTTP(w, r)
		default:
			h.noPage(w)
		}
	})
}

func (h *host) noPage(w http.ResponseWriter) {
	http.Error(w, "the game "+h.game.Name+" has no page; connect a client to this server", http.StatusNotFound)
}

// run serves until the context ends, and then closes every room.
func (h *host) run(ctx context.Context, greeting string) error {
	web := &http.Server{
		Handler: h.routes, ErrorLog: slog.NewLogLogger(h.log.Handler(), slog.LevelWarn), MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ConnState: h.server.ConnState,
	}
	ctx, fail := context.WithCancel(ctx)
	defer fail()
	served := make(chan error, 1)
	go func() {
		served <- web.Serve(h.listener)
		fail()
	}()
	var err error
	if h.prepare != nil {
		err = h.prepare(ctx)
	}
	if h.adminURL != "" {
		greeting += "\nInspect it at " + h.adminURL
	}
	if err == nil {
		err = h.result(listeningLine{"listening", h.url, h.adminURL}, greeting)
	}
	if err == nil {
		var running sync.WaitGroup
		if h.alongside != nil {
			running.Go(func() { h.alongside(ctx) })
		}
		h.watchHealth(ctx)
		running.Wait()
	}

	stats := h.server.Stats()
	err = errors.Join(err, h.server.Close())
	h.logs.Close()
	patient, cancel := context.WithTimeout(context.Background(), requestPatience)
	defer cancel()
	if web.Shutdown(patient) != nil {
		err = errors.Join(err, web.Close())
	}
	if cause := <-served; !errors.Is(cause, http.ErrServerClosed) {
		err = errors.Join(err, cause)
	}
	line := stoppedLine{"stopped", milliseconds(stats.TickLateP99), stats.Rooms + stats.Lobbies, stats.Players, stats.BadPackets}
	return errors.Join(err, h.result(line, fmt.Sprintf("Stopped. Rooms closed: %d. Players in them: %d.", line.Rooms, stats.Players)))
}

func (h *host) watchHealth(ctx context.Context) {
	ticker := time.NewTicker(healthPeriod)
	defer ticker.Stop()
	for known := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		hung := h.server.Stats().Hung
		if hung > known {
			h.log.Error("the server is unhealthy: hooks that hang cannot be stopped, so restart it", "hung", hung)
		}
		known = hung
	}
}

func checkSyncFlag(text string) error {
	if sync := room.Sync(text); sync != "" && sync != room.Authority && sync != room.Rollback {
		return fmt.Errorf("--sync is %.80q; choose from %s, %s", text, room.Authority, room.Rollback)
	}
	return nil
}

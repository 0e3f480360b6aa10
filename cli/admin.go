package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sametick/sametick/server/admin"
)

// adminFlags say where serve shows itself to its operator.
type adminFlags struct {
	AdminAddr  string   `env:"SAMETICK_ADMIN_ADDR" placeholder:"HOST:PORT" help:"Where to serve health, metrics, profiles and the inspector. The default is nowhere."`
	AdminToken string   `env:"SAMETICK_ADMIN_TOKEN" placeholder:"SECRET" help:"What each request there must bring, of 16 bytes or more. Only loopback can do without."`
	AdminHosts []string `env:"SAMETICK_ADMIN_HOSTS" placeholder:"NAME" help:"The names by which that address is reached, besides localhost and its own IP address."`
}

func (f adminFlags) options() admin.Options {
	options := admin.Options{Token: f.AdminToken}
	for _, host := range f.AdminHosts {
		options.Hosts = append(options.Hosts, strings.TrimSpace(host))
	}
	return options
}

func (f adminFlags) check() error {
	if f.AdminAddr == "" {
		if f.AdminToken != "" || len(f.AdminHosts) > 0 {
			return errors.New("--admin-token and --admin-hosts guard --admin-addr; give that too")
		}
		return nil
	}
	if err := checkAddr("--admin-addr", f.AdminAddr); err != nil {
		return err
	}
	name, _, _ := net.SplitHostPort(f.AdminAddr)
	if ip, _ := netip.ParseAddr(name); f.AdminToken == "" && !ip.IsLoopback() && !strings.EqualFold(name, "localhost") {
		return fmt.Errorf("--admin-addr %.80q is open to other machines; give --admin-token too, or choose loopback, such as 127.0.0.1:7360", f.AdminAddr)
	}
	if err := f.options().Check(); err != nil {
		return fmt.Errorf("--admin-token, --admin-hosts: %w", err)
	}
	return nil
}

// adminPort is the admin address, if there is one. It is bound first, since a host that listens must be run.
type adminPort struct {
	flags    adminFlags
	listener net.Listener // nil without --admin-addr
	web      http.Server
	serving  sync.WaitGroup
}

func (f adminFlags) bind() (port *adminPort, err error) {
	port = &adminPort{flags: f}
	if f.AdminAddr != "" {
		if port.listener, err = net.Listen("tcp", f.AdminAddr); err != nil {
			return nil, fmt.Errorf("cannot listen on %s: %w\nChoose another --admin-addr, where port 0 picks a free one", f.AdminAddr, err)
		}
	}
	return port, nil
}

// serve answers until close, so also while the host waits for its certificate, and while it drains.
func (a *adminPort) serve(h *host) {
	if a.listener == nil {
		return
	}
	bound, options := a.listener.Addr().(*net.TCPAddr), a.flags.options()
	name, _, _ := net.SplitHostPort(a.flags.AdminAddr)
	if bound.IP.IsUnspecified() {
		name = ""
	}
	name = cmp.Or(name, "127.0.0.1")
	options.Hosts = append(options.Hosts, name)
	h.adminURL = "http://" + net.JoinHostPort(name, strconv.Itoa(bound.Port))
	if prepare := h.prepare; prepare != nil {
		var prepared atomic.Bool
		options.Starting = func() bool { return !prepared.Load() }
		h.prepare = func(ctx context.Context) error {
			err := prepare(ctx)
			prepared.Store(err == nil)
			return err
		}
	}
	routes, _ := admin.New(h.server, options) // check has passed the options
	// There is no timeout on writing, since a profile takes as long as it is asked to.
	a.web = http.Server{Handler: routes, ErrorLog: slog.NewLogLogger(h.log.Handler(), slog.LevelWarn), MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	log := h.log
	a.serving.Go(func() {
		if err := a.web.Serve(a.listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the admin address has stopped answering", "error", err)
		}
	})
}

func (a *adminPort) close() {
	if a.listener != nil {
		_ = a.web.Close()
		_ = a.listener.Close() // in case it was never served
		a.serving.Wait()
	}
}

// Package admin is an operator's view of a server: health and readiness, Prometheus
// metrics, pprof, and an inspector page from which a player can be kicked.
// docs/operating.md lists its routes.
//
// Serve it on an address of its own. Prometheus's client imports expvar, which shows
// the command line at /debug/vars on http.DefaultServeMux, so never serve that to players.
package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/sametick/sametick/internal/origin"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/server"
)

const minToken = 16

// Options say who is answered. With none, only programs and pages on this machine are.
type Options struct {
	// Token, of 16 bytes or more, must come with every request: as a bearer token, or as
	// the password of basic authentication. Without one, a request from another machine
	// or through a proxy is refused.
	Token string
	// Hosts are the names and addresses that it is reached by, besides localhost and the socket's own address.
	Hosts []string
	// Starting, if set, keeps the server from being ready for as long as it returns true.
	Starting func() bool
	// Collectors are the program's own metrics, to be served with the server's.
	Collectors []prometheus.Collector
}

// Check says what is wrong with the options. It never repeats the token.
func (o Options) Check() error {
	if o.Token != "" && len(o.Token) < minToken {
		return fmt.Errorf("the token is %d bytes long; it must have %d or more", len(o.Token), minToken)
	}
	if strings.ContainsFunc(o.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("the token must be printable ASCII with no space or line break, since it is sent in a header")
	}
	for _, host := range o.Hosts {
		if _, err := netip.ParseAddr(host); err != nil && (host == "" || strings.ContainsAny(host, ":/*[ ")) {
			return fmt.Errorf("the host %.80q must be a name or an IP address, with no scheme, port or wildcard", host)
		}
	}
	return nil
}

// New returns the routes. The page's addresses are relative, so they may be mounted under http.StripPrefix.
func New(s *server.Server, options Options) (http.Handler, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	metrics, err := newMetrics(s, options)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answerProbe(w, unhealthy(s.Stats())) })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) { answerProbe(w, options.unready(s.Stats())) })
	mux.Handle("GET /metrics", metrics)
	routeProfiles(mux)
	inspector{s, options}.route(mux)
	return origin.OwnPagesOnly(guard(options.Token, mux), options.Hosts...), nil
}

func guard(token string, next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; base-uri 'none'")
		site, given := r.Header.Get("Sec-Fetch-Site"), sha256.Sum256([]byte(tokenOf(r)))
		switch {
		case (site == "cross-site" || site == "same-site") && r.URL.Path != "/": // an image has no Origin, and could start a profile
			http.Error(w, "another site may only link to the inspector", http.StatusForbidden)
		case token == "" && !proxy.ClientOf(r).Local():
			http.Error(w, "without a token, this address answers only its own machine, and no proxy", http.StatusForbidden)
		case token != "" && subtle.ConstantTimeCompare(given[:], want[:]) != 1:
			w.Header().Set("WWW-Authenticate", `Basic realm="Sametick"`)
			http.Error(w, "send the admin token as a bearer token, or as the password of any user name", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	_, password, _ := r.BasicAuth()
	return password
}

// unhealthy says why the process should be replaced, if it should.
func unhealthy(stats server.Stats) string {
	if stats.Hung > 0 {
		return "hung"
	}
	return ""
}

// unready says why it should be sent no new players.
func (o Options) unready(stats server.Stats) string {
	switch trouble := unhealthy(stats); {
	case trouble != "":
		return trouble
	case stats.Draining:
		return "draining"
	case o.Starting != nil && o.Starting():
		return "starting"
	}
	return ""
}

func answerProbe(w http.ResponseWriter, trouble string) {
	if trouble != "" {
		http.Error(w, trouble, http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok") // a prober that has gone needs no answer
}

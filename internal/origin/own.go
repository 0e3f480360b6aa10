package origin

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// OwnPagesOnly admits programs, and the pages that this server gave out. Another
// site's page sends its own Origin; one whose name was pointed at this machine
// sends that name as Host. Names are further hosts that it answers at, behind TLS too.
func OwnPagesOnly(next http.Handler, names ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := (&url.URL{Host: r.Host}).Hostname()
		named := slices.ContainsFunc(names, func(ours string) bool { return strings.EqualFold(ours, name) })
		switch origin := r.Header.Get("Origin"); {
		case !named && !isThisMachine(r, name):
			http.Error(w, "this route answers only at localhost or the server's IP address, unless it is told of another name", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host && (origin != "https://"+r.Host || !named && r.TLS == nil):
			http.Error(w, "this route answers only the server's own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isThisMachine(r *http.Request, name string) bool {
	ip, err := netip.ParseAddr(name)
	if err != nil {
		return strings.EqualFold(name, "localhost")
	}
	local, known := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ip.IsLoopback() || known && local.AddrPort().Addr().Unmap() == ip
}

// Package origin reads the web origins that a server is told to admit, and keeps other sites from its control routes.
package origin

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// Parse returns an origin as a browser sends it, and refuses one that no browser would.
func Parse(text string) (string, error) {
	origin := strings.ToLower(text)
	switch u, err := url.Parse(origin); {
	case strings.Contains(origin, "*"):
		return "", fmt.Errorf("%.80q has a wildcard; list each origin in full, or none to admit any", text)
	case err != nil || u.Hostname() == "" || u.Scheme+"://"+u.Host != origin || strings.HasSuffix(origin, ":"):
		return "", fmt.Errorf("%.80q is not an origin; one looks like https://example.com, with no path", text)
	case strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }):
		return "", fmt.Errorf("%.80q is not ASCII; write its name as browsers send it, in the xn-- form", text)
	default:
		return strings.TrimSuffix(origin, defaultPorts[u.Scheme]), nil
	}
}

package origin_test

import (
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/origin"
)

func TestAnOriginIsSpelledAsABrowserSendsIt(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://Play.Test:443": "https://play.test",
		"http://play.test:80":   "http://play.test",
		"http://play.test:443":  "http://play.test:443",
		"http://[::1]:8080":     "http://[::1]:8080",
		"capacitor://localhost": "capacitor://localhost",
	} {
		if got, err := origin.Parse(text); got != want || err != nil {
			t.Errorf("%s gave %q and %v; want %s", text, got, err, want)
		}
	}
}

func TestAnOriginThatNoPageCouldHaveIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"*": "wildcard", "https://*.play.test": "wildcard", "https://bücher.test": "xn--",
		"": "not an origin", "play.test": "not an origin", "https://play.test/game": "not an origin",
		"https://play.test:": "not an origin", "https://:443": "not an origin", "https://me@play.test": "not an origin",
	} {
		if _, err := origin.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", text, err, want)
		}
	}
}

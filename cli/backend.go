package cli

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/sametick/sametick/server"
)

// backendFlags say what a server tells the world outside its rooms.
type backendFlags struct {
	ReportURL    string `name:"report-url" placeholder:"URL" help:"Where to POST the game's reports. Without it they are logged."`
	ReportSecret string `placeholder:"SECRET" help:"Signs each report, as Standard Webhooks describes."`
	HashEvery    int    `placeholder:"TICKS" help:"Log each room's state hash once in so many ticks."`
}

// backendVariables are the same flags, for a command that also reads them from the environment.
type backendVariables struct {
	ReportURL    string `env:"SAMETICK_REPORT_URL" name:"report-url" placeholder:"URL" help:"Where to POST the game's reports. Without it they are logged."`
	ReportSecret string `env:"SAMETICK_REPORT_SECRET" placeholder:"SECRET" help:"Signs each report, as Standard Webhooks describes."`
	HashEvery    int    `env:"SAMETICK_HASH_EVERY" placeholder:"TICKS" help:"Log each room's state hash once in so many ticks."`
}

// check never repeats the secret, or the URL, which may hold one.
func (b backendFlags) check() error {
	switch u, err := url.Parse(b.ReportURL); {
	case b.HashEvery < 0:
		return fmt.Errorf("--hash-every is %d; it must be 1 or more, or 0 for never", b.HashEvery)
	case b.ReportURL == "" && b.ReportSecret != "":
		return errors.New("--report-secret signs what goes to --report-url; give that too")
	case b.ReportURL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https"):
		return errors.New("--report-url must look like https://example.com/reports")
	}
	if encoded, ok := strings.CutPrefix(b.ReportSecret, "whsec_"); ok {
		if key, err := base64.StdEncoding.DecodeString(encoded); err != nil || len(key) == 0 {
			return errors.New("--report-secret starts with whsec_, so it must go on in base64")
		}
	}
	return nil
}

func (b backendFlags) serverOptions() server.Options {
	return server.Options{ReportURL: b.ReportURL, ReportSecret: b.ReportSecret, HashEvery: b.HashEvery}
}

package cli

import (
	"fmt"

	"github.com/sametick/sametick/internal/webhook"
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

func (b backendFlags) check() error {
	if b.HashEvery < 0 {
		return fmt.Errorf("--hash-every is %d; it must be 1 or more, or 0 for never", b.HashEvery)
	}
	return webhook.Names{URL: "--report-url", Secret: "--report-secret"}.Check(b.ReportURL, b.ReportSecret)
}

func (b backendFlags) serverOptions() server.Options {
	return server.Options{ReportURL: b.ReportURL, ReportSecret: b.ReportSecret, HashEvery: b.HashEvery}
}

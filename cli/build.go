package cli

import (
	"context"
	"fmt"
	"net/url"

	"github.com/sametick/sametick/internal/page"
)

type buildCommand struct {
	Game   string `arg:"" optional:"" help:"The game. It may be left out if there is only one."`
	Out    string `required:"" placeholder:"DIR" help:"The folder to write. Only the files of an earlier build are replaced."`
	Server string `placeholder:"URL" help:"Where the page connects, such as https://play.example.com. The default is its own origin."`
}

type builtLine struct {
	Event string   `json:"event"`
	Out   string   `json:"out"`
	Files []string `json:"files"`
}

// Validate is called by the parser, so its errors are wrong usage.
func (c *buildCommand) Validate() error {
	u, err := url.Parse(c.Server)
	if c.Server != "" && (err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil) {
		return fmt.Errorf("--server is %.80q; it must look like https://play.example.com", c.Server)
	}
	return nil
}

// Run writes the page as static files.
func (c *buildCommand) Run(ctx context.Context, p *program) error {
	if c.Out == "" {
		return usagef("--out is empty; it must name a folder, such as dist")
	}
	game, err := p.anyGame(c.Game)
	if err != nil {
		return err
	}
	if game.Page == "" {
		return fmt.Errorf(`the game %s has no page to build; a project names one in its %s, as "page": "page/index.html"`, game.Name, projectFile)
	}
	site, err := p.buildPage(ctx, game, page.Options{Minify: true, Server: c.Server}, false)
	if err != nil {
		return err
	}
	files, err := site.Write(c.Out)
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	if c.Server == "" {
		p.log.Warn("without --server, the page connects to the origin that it is loaded from")
	}
	return p.result(builtLine{"built", c.Out, files}, printable(fmt.Sprintf("Wrote %d files to %s.", len(files), c.Out)))
}

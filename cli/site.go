package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/sametick/sametick/internal/page"
)

// buildPage builds a game's page. The packages that a built-in game lacks are
// installed, and so are a project's if the command may change its folder.
func (p *program) buildPage(ctx context.Context, game Game, options page.Options, mayInstall bool) (*page.Site, error) {
	options.Public, options.Module = game.project.public, game.project.module
	if game.module != nil {
		options.ModuleCode = game.module.Code()
		options.Private = append(game.module.Files(), game.botFiles...)
	}
	packages := packagesOf(game)
	options.Packages = packages.folder
	site, err := page.Build(game.Files, game.Page, options)
	if missing, ok := errors.AsType[page.MissingPackageError](err); ok {
		if remedy := packages.install(ctx, p.log, missing.Name, mayInstall); remedy != nil {
			return nil, errors.Join(err, remedy)
		}
		site, err = page.Build(game.Files, game.Page, options)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range site.Withheld() {
		p.log.Warn("a public file is not served, since it is a link or part of the module; a page that needs it can import it", "file", name)
	}
	return site, nil
}

// buildPages builds those of the games that serve was given, by name. A later game's page asks for its own game.
func (p *program) buildPages(ctx context.Context, games []Game) (sites map[string]http.Handler, err error) {
	sites = map[string]http.Handler{}
	for i, game := range games {
		if game.Page == "" {
			continue
		}
		options := page.Options{Minify: true}
		if i > 0 && !game.isRelay() {
			options.Game = game.Name
		}
		if sites[game.Name], err = p.buildPage(ctx, game, options, false); err != nil {
			return nil, err
		}
	}
	return sites, nil
}

// servePages puts the first game's page at the root, and with several games each at /games/NAME/ too.
// It returns a line for each of those addresses.
func (h *host) servePages(games []Game, sites map[string]http.Handler) (lines string) {
	h.servePage(sites[games[0].Name])
	for _, game := range games {
		if site := sites[game.Name]; site != nil && len(games) > 1 {
			address := "/games/" + url.PathEscape(game.Name)
			h.routes.Handle("GET "+address+"/", under("/games/"+game.Name, site))
			lines += fmt.Sprintf("\nPlay %s at %s%s/", game.Name, h.url, address)
		}
	}
	return lines
}

// under is http.StripPrefix for a prefix that browsers may escape in more than one way.
func under(prefix string, site http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = strings.TrimPrefix(r.URL.Path, prefix), ""
		site.ServeHTTP(w, r)
	}
}

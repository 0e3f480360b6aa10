package cli

import (
	"context"
	"errors"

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

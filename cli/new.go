package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/internal/template"
)

type newCommand struct {
	Dir      string `arg:"" help:"The project's folder. It must be new, or empty."`
	Template string `placeholder:"NAME" help:"The example to start from. The default is ${template}."`
	Engine   string `placeholder:"DIR" help:"For a Go example: a clone of Sametick, to build with in place of the published module."`
}

type createdLine struct {
	Event    string `json:"event"`
	Dir      string `json:"dir"`
	Template string `json:"template"`
}

// Run writes the project, and says how to play it.
func (c *newCommand) Run(p *program) error {
	name, names := cmp.Or(c.Template, p.Template), namesOf(p.Games)
	i := slices.Index(names, name)
	if i < 0 {
		return usagef("unknown template %.64q; %s", name, suggest.Hint(name, names))
	}
	folder, err := filepath.Abs(c.Dir)
	if c.Dir == "" || err != nil {
		return usagef("name the project's folder, such as mygame")
	}
	game := p.Games[i]
	spec := template.Spec{Examples: game.Files, Example: cmp.Or(game.Project, name), Name: filepath.Base(folder)}
	if game.Project != "" && c.Engine != "" {
		return usagef("--engine is for a Go example, and %s is in TypeScript; leave it out", name)
	}
	next := p.Name + " dev"
	if game.Project == "" {
		spec.Go = &template.GoGame{NewBot: game.Bot != nil, Prediction: game.Predict.Step != nil, Engine: c.Engine}
		if next = "go run . dev"; c.Engine == "" {
			next = "go mod edit -replace github.com/sametick/sametick=PATH_TO_YOUR_CLONE\n  go mod tidy\n  " + next
		}
	}
	project, err := template.Make(spec)
	if err == nil {
		err = project.Write(c.Dir)
	}
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Made %s from the example %s. To play it:\n\n  cd %s\n  %s", c.Dir, name, shellWord(c.Dir), next)
	return p.result(createdLine{"created", c.Dir, name}, printable(text))
}

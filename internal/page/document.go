package page

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// document is a page's HTML, with its modules and style sheets pointed at their bundles.
type document struct {
	text []byte
	// scriptsAt is the offset of the first tag that a script of ours must come before.
	scriptsAt int
	entries   []api.EntryPoint
}

func readDocument(files fs.FS, name string) (*document, error) {
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, fmt.Errorf("the page is not among the game's files: %w", err)
	}
	d := &document{scriptsAt: -1}
	var scripts unbundled
	tokens := html.NewTokenizer(bytes.NewReader(source))
	for line := 1; tokens.Next() != html.ErrorToken; {
		raw := slices.Clone(tokens.Raw()) // Token changes it in place
		token, lines := tokens.Token(), bytes.Count(raw, []byte("\n"))
		if d.scriptsAt < 0 && precedesScripts(token) {
			d.scriptsAt = len(d.text)
		}
		if reference, extension := bundledReference(token); reference != nil {
			if reference.Val, err = d.enter(files, path.Dir(name), reference.Val, extension); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, line, err)
			}
			raw = []byte(token.String())
		} else if err := scripts.check(token); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		d.text, line = append(d.text, raw...), line+lines
	}
	if d.scriptsAt < 0 {
		d.scriptsAt = len(d.text)
	}
	return d, nil
}

// precedesScripts passes over an import map, which must come before every module.
func precedesScripts(token html.Token) bool {
	return token.Type == html.StartTagToken && token.DataAtom == atom.Script && !has(token, "type", "importmap") ||
		token.Type == html.EndTagToken && token.DataAtom == atom.Body
}

// bundledReference returns the attribute by which a tag loads a module or a style
// sheet of the game's, and the extension that its bundle has.
func bundledReference(token html.Token) (reference *html.Attribute, extension string) {
	switch {
	case token.DataAtom == atom.Script && has(token, "type", "module"):
		reference, extension = attribute(token, "src"), ".js"
	case token.DataAtom == atom.Link && has(token, "rel", "stylesheet"):
		reference, extension = attribute(token, "href"), ".css"
	}
	if reference == nil || !isRelative(reference.Val) {
		return nil, ""
	}
	return reference, extension
}

func attribute(token html.Token, key string) *html.Attribute {
	if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return &token.Attr[i]
	}
	return nil
}

func has(token html.Token, key, value string) bool {
	a := attribute(token, key)
	return a != nil && strings.EqualFold(a.Val, value)
}

// isRelative says whether an address names a file by its place beside another.
func isRelative(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" && !path.IsAbs(u.Path)
}

// enter lists a file for bundling, and returns the address of its bundle.
func (d *document) enter(files fs.FS, folder, address, extension string) (string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	source := path.Join(folder, u.Path)
	if _, err := fs.Stat(files, source); err != nil {
		return "", fmt.Errorf("%s is not among the game's files; check the path, and that it is embedded", source)
	}
	// Every bundle lies beside the page, wherever its source is.
	base := strings.TrimSuffix(path.Base(source), path.Ext(source))
	name := base
	for n := 2; slices.ContainsFunc(d.entries, func(e api.EntryPoint) bool { return e.OutputPath == name }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	d.entries = append(d.entries, api.EntryPoint{InputPath: source, OutputPath: name})
	return url.PathEscape(name + extension), nil
}

// finish returns the HTML, with these tags before its own scripts.
func (d *document) finish(styleSheets []string, script string) []byte {
	var tags []byte
	for _, name := range styleSheets {
		tags = fmt.Appendf(tags, "<link rel=\"stylesheet\" href=\"%s\">\n", html.EscapeString(url.PathEscape(name)))
	}
	if script != "" {
		tags = fmt.Appendf(tags, "<script type=\"module\" src=\"%s\"></script>\n", html.EscapeString(script))
	}
	return slices.Concat(d.text[:d.scriptsAt], tags, d.text[d.scriptsAt:])
}

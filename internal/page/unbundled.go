package page

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var importsSDK = regexp.MustCompile(`(?m)^\s*import\b[^"';]*["']` + sdkName + `["'/]`)

// unbundled finds the scripts that are not bundled and cannot work without that,
// which a browser would show as a blank page.
type unbundled struct {
	inModule     bool // the last token opened a module that is written in the page
	hasImportMap bool
}

// check takes each token that is not bundled, in order.
func (u *unbundled) check(token html.Token) error {
	if u.inModule && !u.hasImportMap && token.Type == html.TextToken && importsSDK.MatchString(token.Data) {
		return errors.New(`a script written in the page cannot import the SDK; move it to a file, and load it with <script type="module" src="main.ts">`)
	}
	if u.inModule = false; token.DataAtom != atom.Script {
		return nil
	}
	src := attribute(token, "src")
	u.inModule, u.hasImportMap = src == nil && has(token, "type", "module"), u.hasImportMap || has(token, "type", "importmap")
	if src == nil {
		return nil
	}
	if address, err := url.Parse(src.Val); err == nil && address.Host == "" && isSource(address.Path) {
		return fmt.Errorf(`%q is only bundled as a module with a relative path; write <script type="module" src=%q>`, src.Val, path.Join(".", address.Path))
	}
	return nil
}

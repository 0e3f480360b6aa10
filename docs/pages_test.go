//go:build !race

package docs_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// A fence may stand in a list or a quotation.
	fencePattern    = regexp.MustCompile("^([ \t>]*(?:[-*+] +|[0-9]+[.)] +)?)(```+|~~~+)([^`]*)$")
	indentedPattern = regexp.MustCompile(`^(    |\t)\s*\S`)
	filePattern     = regexp.MustCompile(`^[a-z][\w-]*(/[A-Za-z0-9][\w.-]*)+$`)
	headingPattern  = regexp.MustCompile(`^#{1,6} +(.*\S)`)
	notInAnchor     = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN_ -]`)
	spanPattern     = regexp.MustCompile("`[^`]*`")
	linkPattern     = regexp.MustCompile(`(?:\]\(|^\[[^\]^]+\]: +|(?:src|href)=")([^\s)"]+)`)

	// spellings are the names under which code in the two checked languages may turn up.
	spellings = map[string]string{"go": "go", "golang": "go", "ts": "ts", "typescript": "ts", "tsx": "ts", "mts": "ts"}
)

type page struct {
	name   string
	prose  []string // by line, and empty for those of a block
	blocks []block
}

type block struct {
	line           int
	language, file string
	code           string
	closed         bool
}

func readPages(t *testing.T, tree fs.FS) (pages []page) {
	t.Helper()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		inDocs := strings.HasPrefix(name+"/", "docs/")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !inDocs:
			return fs.SkipDir
		case name == "README.md" || inDocs && path.Ext(name) == ".md":
			var p page
			p, err = readPage(tree, name)
			pages = append(pages, p)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func readPage(tree fs.FS, name string) (page, error) {
	text, err := fs.ReadFile(tree, name)
	p := page{name: name}
	var open *block
	var margin int
	var fence string
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		prose := ""
		switch found := fencePattern.FindStringSubmatch(line); {
		case open == nil && found == nil:
			prose = line
		case open == nil:
			language, rest, _ := strings.Cut(strings.TrimSpace(found[3]), " ")
			_, file, _ := strings.Cut(rest, "file=")
			p.blocks = append(p.blocks, block{line: i + 1, language: language, file: file})
			open, margin, fence = &p.blocks[len(p.blocks)-1], len(found[1]), found[2]
		case found != nil && strings.HasPrefix(found[2], fence) && strings.TrimSpace(found[3]) == "":
			open.closed, open = true, nil
		default:
			open.code += line[min(margin, len(line)):] + "\n"
		}
		p.prose = append(p.prose, prose)
	}
	return p, err
}

// filesOf joins the pages' blocks into files, and names the blocks that would go unchecked.
func filesOf(pages []page) (files map[string]string, problems []string) {
	files = map[string]string{}
	owners := map[string]string{}
	for _, p := range pages {
		for i, line := range p.prose {
			if indentedPattern.MatchString(line) && (i == 0 || p.prose[i-1] == "") {
				problems = append(problems, fmt.Sprintf("%s:%d: a code block needs a fence, not an indent", p.name, i+1))
			}
		}
		for _, b := range p.blocks {
			problem := b.problem()
			folder, _, _ := strings.Cut(b.file, "/")
			if owner := owners[folder]; problem == "" && owner != "" && owner != p.name {
				problem = fmt.Sprintf("the folder %s belongs to %s; choose another", folder, owner)
			}
			switch {
			case problem != "":
				problems = append(problems, fmt.Sprintf("%s:%d: %s", p.name, b.line, problem))
			case files[b.file] != "":
				files[b.file] += "\n" + b.code
			case b.file != "":
				files[b.file], owners[folder] = b.code, p.name
			}
		}
	}
	return files, problems
}

func (b block) problem() string {
	switch checked := spellings[strings.ToLower(b.language)]; {
	case !b.closed:
		return "the block is never closed"
	case b.language == "":
		return "the block needs a language, such as text"
	case checked != "" && checked != b.language:
		return fmt.Sprintf("write %s, not %s", checked, b.language)
	case checked != "" && b.file == "":
		return fmt.Sprintf("a %s block needs file=PROGRAM/NAME.%[1]s; see docs/docs_test.go", checked)
	case b.file != "" && !filePattern.MatchString(b.file):
		return fmt.Sprintf("the file %q must look like tag/main.go", b.file)
	case checked != "" && path.Ext(b.file) != "."+checked:
		return fmt.Sprintf("the file %q must end in .%s", b.file, checked)
	}
	return ""
}

// anchors are those that GitHub gives the page's headings.
func (p page) anchors() (anchors []string) {
	seen := map[string]int{}
	for _, line := range p.prose {
		if found := headingPattern.FindStringSubmatch(line); found != nil {
			anchor := strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(found[1], "")), " ", "-")
			if seen[anchor]++; seen[anchor] > 1 {
				anchor = fmt.Sprintf("%s-%d", anchor, seen[anchor]-1)
			}
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

func brokenLinks(tree fs.FS, pages []page) (problems []string) {
	for _, p := range pages {
		for i, line := range p.prose {
			for _, found := range linkPattern.FindAllStringSubmatch(spanPattern.ReplaceAllString(line, ""), -1) {
				if err := resolve(tree, p.name, found[1]); err != nil {
					problems = append(problems, fmt.Sprintf("%s:%d: %s: %v", p.name, i+1, found[1], err))
				}
			}
		}
	}
	return problems
}

func resolve(tree fs.FS, from, link string) error {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return err
	}
	name := from
	if address.Path != "" {
		name = path.Join(path.Dir(from), address.Path)
	}
	if _, err := fs.Stat(tree, name); err != nil || address.Fragment == "" || path.Ext(name) != ".md" {
		return err
	}
	target, err := readPage(tree, name)
	if anchors := target.anchors(); err == nil && !slices.Contains(anchors, address.Fragment) {
		err = fmt.Errorf("no such heading; choose from %s", strings.Join(anchors, ", "))
	}
	return err
}

//go:build !race

// These tests hold README.md and the pages under docs/ to the code. To write a page:
//
//   - Give every code block a fence and a language, such as sh, json or text.
//   - Give every go and ts block a file, as in ```go file=tag/main.go. A block of
//     another language may have one too. The first folder is one program, and one page's own.
//   - Blocks that name the same file are joined in order. A block between a line
//     <!-- and a line --> counts too, so that is where the unseen parts of a fragment go.
//
// The files make one module, named guides, that depends on this checkout as a
// user's does. Its Go must pass gofmt, go vet and go test, and its TypeScript tsc
// and vitest. Relative links and their anchors must resolve.
//
// Other programs do the work, so a run under the race detector would add nothing.
package docs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheCodeInTheDocsWorks(t *testing.T) {
	t.Parallel()
	files, problems := filesOf(readPages(t, os.DirFS("..")))
	if files["tag/main.go"] == "" || files["tag/page/main.ts"] == "" {
		t.Fatal("the first game's code was not found")
	}
	for _, problem := range append(problems, tryOut(t, files)...) {
		t.Error(problem)
	}
}

func TestTheLinksInTheDocsResolve(t *testing.T) {
	tree := os.DirFS("..")
	for _, problem := range brokenLinks(tree, readPages(t, tree)) {
		t.Error(problem)
	}
}

func TestBrokenCodeIsCaught(t *testing.T) {
	t.Parallel()
	files, problems := filesOf(planted(t, `
'''go file=types/a.go
package a

var N int = "a planted string"
'''
'''go file=vet/a.go
package a

func Same(planted int) bool { return planted == 1 || planted == 1 }
'''
'''go file=layout/a.go
package   a
'''
<!--
'''go file=fails/testdata/a_test.go
package a

import "testing"

func TestPlanted(t *testing.T) { t.Fail() }
'''
-->
- In a list:
  ~~~ts file=page/main.ts
  import { connect } from "sametick";
  await connect({ planted: true });
  ~~~

'''ts file=page/main.test.ts
import { test } from "vitest";
test("fails", () => { throw new Error("planted" + " failure"); });
'''
`))
	expect(t, problems)
	expect(t, tryOut(t, files),
		"gofmt: layout/a.go",
		`go vet|cannot use "a planted string"|redundant or: planted`,
		"go test|--- FAIL: TestPlanted",
		"tsc|page/main.ts(2,|'planted' does not exist",
		"vitest|planted failure")
}

func TestNoBlockEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"'''go\nx\n'''":                     "docs/a.md:1: a go block needs file=",
		"> '''ts\n> x\n> '''":               "a ts block needs file=",
		"1. '''go\n   x\n   '''":            "a go block needs file=",
		"'''\nx\n'''":                       "needs a language",
		"'''Go\nx\n'''":                     "write go, not Go",
		"'''typescript file=a/b.ts\nx\n'''": "write ts, not typescript",
		"'''go file=a/b.txt\nx\n'''":        "must end in .go",
		"'''go file=a/_b.go\nx\n'''":        "must look like",
		"'''go file=../b.go\nx\n'''":        "must look like",
		"'''sh\nx":                          "never closed",
		"Text.\n\n    x := 1":               "docs/a.md:3: a code block needs a fence",
	} {
		_, problems := filesOf(planted(t, text))
		expect(t, problems, want)
	}
	const block = "'''go file=a/b.go\nx\n'''"
	_, problems := filesOf(planted(t, block, block))
	expect(t, problems, "docs/b.md:1: the folder a belongs to docs/a.md")
}

func TestBrokenLinksAreCaught(t *testing.T) {
	tree := treeOf(
		"# One\n[a](b.md#the-call_back-ok) [b](b.md#twice-1) [c](#one) [d](../docs/) [e](https://example.com/x) '[f](code)'\n"+
			"[g](c.md) [h](b.md#hidden) [i](#two) ![j](j.png \"Title\")\n\n[k]: k.md\n<img src=\"l.png\">",
		"## The 'call_back()', OK?\n# Twice\n# Twice\n'''sh\n# hidden\n'''")
	expect(t, brokenLinks(tree, readPages(t, tree)), "docs/a.md:3: c.md", "b.md#hidden", "#two", "j.png", "k.md", "l.png")
}

// treeOf makes docs/a.md, docs/b.md and so on. An apostrophe stands for a backquote.
func treeOf(texts ...string) fstest.MapFS {
	tree := fstest.MapFS{}
	for i, text := range texts {
		tree["docs/"+string(rune('a'+i))+".md"] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "'", "`"))}
	}
	return tree
}

func planted(t *testing.T, texts ...string) []page { return readPages(t, treeOf(texts...)) }

// expect wants these problems and no others. Each is the parts of its text, between bars.
func expect(t *testing.T, problems []string, wanted ...string) {
	t.Helper()
	if len(problems) != len(wanted) {
		t.Fatalf("got the problems\n%s\nwant %q", strings.Join(problems, "\n"), wanted)
	}
	for i, parts := range wanted {
		for part := range strings.SplitSeq(parts, "|") {
			if !strings.Contains(filepath.ToSlash(problems[i]), part) {
				t.Errorf("the problem lacks %q:\n%s", part, problems[i])
			}
		}
	}
}

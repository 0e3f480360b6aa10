package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheArchiveForWindowsIsAZipOfOneFolder(t *testing.T) {
	packed, err := zipOf("game-1", []file{{"game.exe", []byte("MZ"), 0o755}})
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.content), int64(len(packed.content)))
	if err != nil {
		t.Fatal(err)
	}
	if content, err := fs.ReadFile(archive, "game-1/game.exe"); packed.name != "game-1.zip" || string(content) != "MZ" {
		t.Errorf("%s has %q: %v", packed.name, content, err)
	}
}

func TestWhatMustNotBeReleasedIsRefused(t *testing.T) {
	stray := goPackage{Dir: "examples", EmbedFiles: []string{"a/room.ts", "a/node_modules/three/index.js"}}
	_, unlicensed := noticesOf([]goPackage{{Module: &goModule{Path: "example.com/a", Version: "v1.0.0", Dir: t.TempDir()}}})
	for want, err := range map[string]error{
		filepath.Join("examples", "a", "node_modules") + " would be built": checkEmbedded([]goPackage{stray}),
		"example.com/a v1.0.0 has no licence":                              unlicensed,
		`"linux" is not a platform`:                                        run([]string{"linux"}),
		"name a platform":                                                  run(nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

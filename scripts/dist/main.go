// Dist builds the command for each platform, and writes its archives and their
// checksums to dist/. It runs in the repository's root.
//
// Usage: dist OS/ARCH...
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/sametick/sametick/internal/release"
)

const (
	command = "./cmd/sametick"
	out     = "dist"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(names []string) error {
	platforms, err := parsePlatforms(names)
	if err != nil {
		return err
	}
	var manifest struct{ Version string }
	text, err := os.ReadFile("package.json")
	if err = errors.Join(err, json.Unmarshal(text, &manifest)); err != nil {
		return fmt.Errorf("the version in package.json: %w", err)
	}
	var files []file
	var sums []byte
	for _, p := range platforms {
		log.Printf("building %s for %s/%s", manifest.Version, p.os, p.arch)
		archive, err := p.archive(manifest.Version)
		if err != nil {
			return err
		}
		files, sums = append(files, archive), fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.content), archive.name)
	}
	return replaceFolder(out, append(files, file{name: "SHA256SUMS", content: sums}))
}

func replaceFolder(folder string, files []file) error {
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777)); err != nil {
		return err
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(folder, f.name), f.content, 0o666); err != nil {
			return err
		}
		fmt.Println(filepath.Join(folder, f.name))
	}
	return nil
}

type platform struct{ os, arch string }

func parsePlatforms(names []string) (platforms []platform, err error) {
	for _, name := range names {
		system, arch, _ := strings.Cut(name, "/")
		if system == "" || arch == "" {
			return nil, fmt.Errorf("%q is not a platform; give one such as linux/amd64", name)
		}
		platforms = append(platforms, platform{system, arch})
	}
	if platforms == nil {
		return nil, errors.New("name a platform, such as linux/amd64")
	}
	return platforms, nil
}

// goTool runs go for the platform's oldest processors, and with no C library to depend on.
func (p platform) goTool(args ...string) ([]byte, error) {
	tool := exec.Command("go", args...)
	tool.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=0", "GOWORK=off")
	tool.Stderr = os.Stderr
	output, err := tool.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s for %s/%s: %w", args[0], p.os, p.arch, err)
	}
	return output, nil
}

func (p platform) archive(version string) (file, error) {
	packages, err := p.linked()
	if err != nil {
		return file{}, err
	}
	notices, err := noticesOf(packages)
	licence, missing := os.ReadFile("LICENSE")
	if err = errors.Join(err, missing, checkEmbedded(packages)); err != nil {
		return file{}, err
	}
	binary, err := p.build(version)
	if err != nil {
		return file{}, err
	}
	program, pack := "sametick", tarOf
	if p.os == "windows" {
		program, pack = "sametick.exe", zipOf
	}
	return pack(fmt.Sprintf("sametick-%s-%s-%s", version, p.os, p.arch),
		[]file{{program, binary, 0o755}, {"LICENSE", licence, 0o644}, {"THIRD_PARTY_LICENSES", notices, 0o644}})
}

func (p platform) build(version string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "sametick-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	binary := filepath.Join(folder, "sametick")
	flags := "-s -w -X " + release.Module + "/internal/release.stamp=v" + version
	if _, err := p.goTool("build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", binary, command); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

package cli

import (
	"io/fs"
	"os"
	"path/filepath"
)

// disk is the machine's files, by the paths that a user types. Unlike os.DirFS it
// takes "..", so a game can import from beside its folder. Nothing that a client
// sends may become one of its paths.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

func (disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.FromSlash(name)) }

func (disk) ReadLink(name string) (string, error) { return os.Readlink(filepath.FromSlash(name)) }

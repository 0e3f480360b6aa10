package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/suggest"
)

const projectFile = "sametick.json"

var projectKeys = []string{"module", "page", "public", "bot"}

// project is what a sametick.json names, as paths in its game's Files. It has a
// module, or else it is a relay game, which has a page and no rules.
type project struct {
	module, page string
	// bot is a module with a bot(session, random).
	bot string
	// public maps an address beside the page to the file or folder that is served there.
	public map[string]string
}

func isModuleName(name string) bool {
	return slices.Contains([]string{".ts", ".mts", ".js", ".mjs"}, strings.ToLower(path.Ext(name)))
}

func readProject(files fs.FS, folder string) (project, error) {
	name := path.Join(folder, projectFile)
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return project{}, err
	}
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var members map[string]any
	if err := json.Unmarshal(text, &members); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = lineAt(int(syntax.Offset) - 1)
		} else {
			err = errors.New("it is another kind of value")
		}
		return project{}, fmt.Errorf(`%s:%d: it must be a JSON object, such as {"module": "room.ts"}: %w`, name, line, err)
	}
	reader := projectReader{files, folder, project{public: map[string]string{}}}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if err := reader.member(key, members[key]); err != nil {
			return project{}, fmt.Errorf("%s:%d: %w", name, lineAt(bytes.Index(text, []byte(`"`+key+`"`))), err)
		}
	}
	if reader.module == "" && (reader.page == "" || reader.bot != "") {
		return project{}, fmt.Errorf(`%s:1: it names no module; add "module": "room.ts", or for a relay game name a "page" and no "bot"`, name)
	}
	return reader.project, nil
}

type projectReader struct {
	files  fs.FS
	folder string
	project
}

func (r *projectReader) member(key string, value any) (err error) {
	switch key {
	case "module":
		r.module, err = r.file(value, "a .ts or .js file", isModuleName)
	case "bot":
		r.bot, err = r.file(value, "a .ts or .js file", isModuleName)
	case "page":
		r.page, err = r.file(value, "an .html file", func(name string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(name)), ".htm") })
	case "public":
		err = r.readPublic(value)
	default:
		return fmt.Errorf("unknown key %.64q; %s", key, suggest.Hint(key, projectKeys))
	}
	if err != nil {
		return fmt.Errorf("%q %w", key, err)
	}
	return nil
}

func (r *projectReader) file(value any, kind string, fits func(string) bool) (string, error) {
	name, info, err := r.find(value)
	if err == nil && (info.IsDir() || !fits(name)) {
		err = fmt.Errorf("is %q; it must be %s", value, kind)
	}
	return name, err
}

func (r *projectReader) find(value any) (string, fs.FileInfo, error) {
	given, _ := value.(string)
	if given == "" || path.IsAbs(given) || filepath.IsAbs(given) {
		return "", nil, errors.New("must be a path from the project's folder, in quotes")
	}
	name := path.Join(r.folder, given)
	info, err := fs.Stat(r.files, name)
	if err != nil {
		return "", nil, fmt.Errorf("is %.200q; check the path: %w", given, err)
	}
	return name, info, nil
}

// readPublic takes a folder, whose files lie beside the page, or a list of files
// and folders, which lie there under their own names.
func (r *projectReader) readPublic(value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		name, info, err := r.find(item)
		if err != nil {
			return err
		}
		address := path.Clean(item.(string))
		if !filepath.IsLocal(address) {
			return fmt.Errorf("is %q; it must be inside the project's folder", item)
		}
		if !isList && info.IsDir() {
			address = "."
		} else if r.page != "" { // "page" is read first
			address = strings.TrimPrefix(address, strings.TrimPrefix(path.Dir(r.page), r.folder+"/")+"/")
		}
		r.public[address] = name
	}
	return nil
}

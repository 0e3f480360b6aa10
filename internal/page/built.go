package page

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"time"
)

// takesGzip finds gzip in an Accept-Encoding, unless its weight is 0.
var takesGzip = regexp.MustCompile(`(?i)(^|,)\s*gzip\s*($|,|;\s*q=[0.]*[1-9])`)

// builtFile is a bundle, a file that one imports, or the document that loads them.
type builtFile struct {
	content []byte
	gzipped []byte // or nil
	etag    string // weak, since it stands for both
}

func newBuiltFile(content []byte, compress bool) builtFile {
	file := builtFile{content: content, etag: fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content))}
	if compress {
		var out bytes.Buffer
		zip := gzip.NewWriter(&out)
		_, _ = zip.Write(content) // a buffer takes all
		_ = zip.Close()
		file.gzipped = out.Bytes()
	}
	return file
}

func (f builtFile) serve(w http.ResponseWriter, r *http.Request, name string) {
	content := f.content
	w.Header().Set("ETag", f.etag)
	w.Header().Set("Vary", "Accept-Encoding")
	if f.gzipped != nil && r.Header.Get("Range") == "" && takesGzip.MatchString(r.Header.Get("Accept-Encoding")) {
		content = f.gzipped
		w.Header().Set("Content-Encoding", "gzip")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

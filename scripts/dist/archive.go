package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// modified is every file's time, so that the same sources give the same archive. Zip has none earlier.
var modified = time.Date(1980, time.January, 1, 12, 0, 0, 0, time.UTC)

type file struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// tarOf packs files in one folder, which gives the archive its name.
func tarOf(folder string, files []file) (file, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		err := archive.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Size: int64(len(f.content)), Mode: int64(f.mode), ModTime: modified})
		if err == nil {
			_, err = archive.Write(f.content)
		}
		if err != nil {
			return file{}, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return file{name: folder + ".tar.gz", content: packed.Bytes()}, err
}

func zipOf(folder string, files []file) (file, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.content)
		}
		if err != nil {
			return file{}, err
		}
	}
	err := archive.Close()
	return file{name: folder + ".zip", content: packed.Bytes()}, err
}

package tree

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/output"
)

const (
	// A larger blob is streamed by a process of its own, so that it is never held in memory.
	largestLoadedBlob = 4 << 20
	// Blobs of history up to this size come in one stream, ahead of their use. Many may be waiting.
	largestBlobAhead = 256 << 10
)

const batchFormat = "--batch=%(objectsize)"

// objects reads small objects through one git process, which starts on first use.
type objects struct {
	repo *repository

	mu       sync.Mutex
	server   *process
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (o *objects) load(id string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	data, err := o.request(id)
	if err != nil {
		o.stop() // the next object gets a new process
	}
	return data, err
}

func (o *objects) request(id string) (data []byte, err error) {
	if o.server == nil {
		cmd := o.repo.command("cat-file", batchFormat)
		o.requests, err = cmd.StdinPipe()
		if err != nil {
			return nil, err
		}
		o.server = o.repo.start(cmd)
		o.replies = bufio.NewReaderSize(o.server, 64<<10)
	}
	// If git has ended, the reply tells why.
	_, _ = io.WriteString(o.requests, id+"\n")
	return readObject(o.replies)
}

func readObject(replies *bufio.Reader) ([]byte, error) {
	header, err := replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header))
	if err != nil || size > largestLoadedBlob {
		return nil, errors.New("git cannot give this object; run git fsck")
	}
	data := make([]byte, size+len("\n"))
	_, err = io.ReadFull(replies, data)
	return data[:size], err
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stop()
}

func (o *objects) stop() {
	if o.server != nil {
		_, _ = o.requests.Close(), o.server.Close()
		o.server = nil
	}
}

// eachBlob makes a File of every entry. An object that git does not have is listed as unread.
func (t *Tree) eachBlob(repo *repository, entries []entry, visit func(File)) {
	if len(entries) == 0 {
		return
	}
	sizes, failure := repo.sizes(entries)
	if failure == nil {
		failure = errors.New("this clone lacks the file's content; examine a full clone")
	}
	ahead := func(e entry) bool { return e.commit != "" && 0 < sizes[e.id] && sizes[e.id] <= largestBlobAhead }
	var ids []string
	for _, e := range entries {
		if ahead(e) {
			ids = append(ids, e.id)
		}
	}
	var replies *bufio.Reader
	if len(ids) > 0 {
		stream := repo.feed(ids, "cat-file", batchFormat, "--buffer")
		defer func() { _ = stream.Close() }()
		replies = bufio.NewReaderSize(stream, 64<<10)
	}
	for _, e := range entries {
		load := func() ([]byte, error) { return repo.objects.load(e.id) }
		if ahead(e) && replies != nil {
			if data, err := readObject(replies); err == nil {
				load = func() ([]byte, error) { return data, nil }
			} else {
				replies = nil // the rest are asked for one by one, which tells the damaged from the sound
			}
		}
		if size, present := sizes[e.id]; !present {
			t.unread(e.name, e.absence(failure))
		} else if file, err := repo.file(e, size, load); err != nil {
			t.unread(e.name, e.absence(err))
		} else {
			visit(file)
		}
	}
}

// sizes gives the size of each entry's object, if git has it.
func (r *repository) sizes(entries []entry) (map[string]int64, error) {
	if r.borrowed != nil {
		return nil, r.borrowed
	}
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.id
	}
	sizes := make(map[string]int64, len(entries))
	record := func(line string) {
		id, digits, _ := strings.Cut(line, " ")
		if size, err := strconv.ParseInt(digits, 10, 64); err == nil {
			sizes[id] = size
		}
	}
	const check = "--batch-check=%(objectname) %(objectsize)"
	if r.feed(ids, "cat-file", check, "--buffer").each('\n', record) == nil {
		return sizes, nil
	}
	// In a partial clone, git gives up at the first object that it may not fetch.
	return sizes, r.run("cat-file", check, "--batch-all-objects", "--unordered").each('\n', record)
}

func (e entry) absence(err error) string {
	if e.commit == "" || e.commit == output.Index {
		return fmt.Sprintf("in the index: %v", err)
	}
	return fmt.Sprintf("in commit %.12s: %v", e.commit, err)
}

func (r *repository) file(e entry, size int64, load func() ([]byte, error)) (File, error) {
	file := File{Path: e.name, Size: size, Mode: 0o644, Commit: e.commit, blob: e.id, stored: true}
	switch {
	case size > largestLoadedBlob:
		file.Open = func() (io.ReadCloser, error) { return r.run("cat-file", "blob", e.id), nil }
	case e.mode == modeLink:
		target, err := load()
		file.Size, file.Mode, file.Link, file.Open = 0, fs.ModeSymlink|0o777, string(target), openBytes(nil)
		return file, err
	case shortestPointer <= size && size <= longestPointer:
		data, err := load()
		if err != nil {
			return file, err
		}
		file.Open = openBytes(data)
		r.followPointer(&file, data)
	default:
		file.Open = func() (io.ReadCloser, error) {
			data, err := load()
			if err != nil {
				return nil, err
			}
			return memory{bytes.NewReader(data)}, nil
		}
	}
	if e.mode == modeExecutable {
		file.Mode = 0o755
	}
	return file, nil
}

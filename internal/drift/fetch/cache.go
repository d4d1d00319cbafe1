package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/text/digest"
)

// cacheLife is how long a response stands in for the live page.
const cacheLife = 24 * time.Hour

const (
	cacheVersion = 1
	cacheSuffix  = ".pubcheck-page"
)

// Cache keeps responses on disk, so that an interrupted run resumes. A nil Cache keeps nothing.
type Cache struct {
	root      *os.Root
	partition string
	notBefore time.Time // entries older than this are not used

	lock    sync.Mutex
	fresh   map[string]bool // stored by this run
	reused  map[string]bool
	failure error
}

type cacheEntry struct {
	Version  int       `json:"version"`
	Stored   time.Time `json:"stored"`
	Response Response  `json:"response"`
}

// OpenCache uses the folder dir and clears it of expired entries. What was fetched with private
// addresses allowed is never served to a run that refuses them. With refresh, no earlier run counts.
func OpenCache(dir string, allowPrivate, refresh bool) (*Cache, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	cache := &Cache{
		root: root, partition: fmt.Sprintln(allowPrivate), notBefore: time.Now().Add(-cacheLife),
		fresh: map[string]bool{}, reused: map[string]bool{},
	}
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		ours := strings.HasSuffix(entry.Name(), cacheSuffix) || atomicfile.IsTemporary(entry.Name())
		if info, err := entry.Info(); ours && err == nil && info.ModTime().Before(cache.notBefore) {
			_ = root.Remove(entry.Name()) // if it stays, it is still not used
		}
	}
	if refresh {
		cache.notBefore = time.Now()
	}
	return cache, nil
}

func (c *Cache) name(target *url.URL, language string) string {
	return digest.Blake3([]byte(c.partition+language+"\n"+target.String())) + cacheSuffix
}

func (c *Cache) load(target *url.URL, language string) (Response, bool) {
	if c == nil {
		return Response{}, false
	}
	name := c.name(target, language)
	var entry cacheEntry
	data, err := c.root.ReadFile(name)
	if err != nil || json.Unmarshal(data, &entry) != nil || entry.Version != cacheVersion || entry.Stored.Before(c.notBefore) {
		return Response{}, false
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.fresh[name] {
		c.reused[name] = true
	}
	return entry.Response, true
}

func (c *Cache) store(target *url.URL, language string, response Response) {
	if c == nil {
		return
	}
	name := c.name(target, language)
	c.lock.Lock()
	defer c.lock.Unlock()
	c.fresh[name] = true
	data, err := json.Marshal(cacheEntry{cacheVersion, time.Now(), response}, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = atomicfile.Write(c.root, name, data)
	}
	if c.failure == nil {
		c.failure = err
	}
}

// Close returns how many responses came from earlier runs, and the first failure to store one.
func (c *Cache) Close() (reused int, err error) {
	if c == nil {
		return 0, nil
	}
	return len(c.reused), errors.Join(c.failure, c.root.Close())
}

package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/internal/textio"
)

const (
	// maxSize is the most bytes in a bot's main source file.
	maxSize = 64 << 20
	// recipe is part of each key in the cache. It changes with the compilers' arguments.
	recipe = 2
	// maxCacheAge is how long the cache keeps a file.
	maxCacheAge = 30 * 24 * time.Hour
	// maxCompilerOutput is how much of a compiler's complaints is shown.
	maxCompilerOutput = 16 << 10
)

// A Builder builds bots. The zero value runs compilers as they are, and keeps nothing.
type Builder struct {
	CacheDir string
	// Confine, if set, may change each command of a compiler before it starts. The command reads the bot's folder, which
	// is its Dir, and the compiler's own files. It writes to scratch, and Go also to its build cache.
	Confine func(command *exec.Cmd, scratch string) error
}

// DefaultCacheDir returns the folder for built bots and their machine code, or "" if the user has none to write to.
func DefaultCacheDir() string {
	dir := os.Getenv("PLAYOUT_CACHE")
	if dir == "" {
		user, err := os.UserCacheDir()
		if dir = filepath.Join(user, "playout"); err != nil {
			return ""
		}
	}
	if dir = filepath.Join(dir, "wasm"); os.MkdirAll(dir, 0o700) != nil || textio.CheckWritable(filepath.Join(dir, "probe")) != nil {
		return ""
	}
	return dir
}

var fullViewDirective = regexp.MustCompile(`(?m)^\s*//\s*playout:\s*full[-_ ]view\s*$`)

// A build is one run of a compiler.
type build struct {
	Builder
	ctx            context.Context
	dir, file      string // the bot's folder, and its file's name in there
	text           []byte
	scratch        string
	header, output string // in scratch
}

// Module builds a source file, and returns any other as it is. The bot gets the records of the full view if it has the
// comment "// playout: full view". The error for a missing compiler wraps exec.ErrNotFound.
func (builder Builder) Module(ctx context.Context, file string, records RecordsFunc) ([]byte, error) {
	l, limit := LanguageOf(file), int64(maxSize)
	if l == nil {
		limit = meter.MaxModuleSize
	}
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > limit) {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", file, limit>>20)
	} else if l == nil && err == nil {
		return os.ReadFile(file)
	}
	text, err := textio.ReadFile(file, maxSize)
	if err != nil {
		return nil, err
	}
	if file, err = filepath.Abs(file); err != nil {
		return nil, err
	}
	b := &build{Builder: builder, ctx: ctx, dir: filepath.Dir(file), file: filepath.Base(file), text: text}
	header := l.Header(records(fullViewDirective.Match(text)))
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %q %q %s", recipe, b.file, header, text)))
	if b.Confine != nil { // what was built freely may hold files that it cannot read now
		key += "-confined"
		var cancel context.CancelFunc
		b.ctx, cancel = context.WithTimeoutCause(ctx, maxBuildTime, fmt.Errorf("it was not built within %v", maxBuildTime))
		defer cancel()
	}
	if module := b.cached(key); module != nil {
		return module, nil
	}

	if b.scratch, err = os.MkdirTemp("", "playout-build-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(b.scratch)
	b.header, b.output = filepath.Join(b.scratch, l.HeaderName), filepath.Join(b.scratch, "bot.wasm")
	if err := os.WriteFile(b.header, header, 0o600); err != nil {
		return nil, err
	}
	start := time.Now()
	inputs, err := l.compile(b)
	if err != nil {
		return nil, err
	}
	module, err := os.ReadFile(b.output)
	if err == nil {
		b.keep(key, inputs, module, start)
	}
	return module, err
}

// The cache has, under the key of a main file and its header, the list of files that went into the latest build. The
// module lies under the hash of that key and of what those files held.
func (b *build) modulePath(key string, inputs []string) (path string, newest time.Time, err error) {
	hash := sha256.New()
	fmt.Fprint(hash, key)
	for _, input := range inputs {
		path := input
		if !filepath.IsAbs(path) {
			path = filepath.Join(b.dir, path)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return "", newest, err
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
		fmt.Fprintf(hash, "%q %x", input, sha256.Sum256(content))
	}
	return filepath.Join(b.CacheDir, fmt.Sprintf("%x.wasm", hash.Sum(nil))), newest, nil
}

func (b *build) cached(key string) []byte {
	if b.CacheDir == "" {
		return nil
	}
	list, err := os.ReadFile(filepath.Join(b.CacheDir, key+".inputs"))
	if err != nil {
		return nil
	}
	path, _, err := b.modulePath(key, strings.Split(string(list), "\n"))
	if err != nil {
		return nil
	}
	module, _ := os.ReadFile(path)
	return module
}

// keep stores a module, unless a file has changed since the build began. A failure costs only another build.
func (b *build) keep(key string, inputs []string, module []byte, began time.Time) {
	if b.CacheDir == "" {
		return
	}
	inputs = slices.DeleteFunc(inputs, func(input string) bool { return strings.HasPrefix(input, b.scratch) })
	inputs = append(inputs, b.file)
	path, newest, err := b.modulePath(key, inputs)
	if err != nil || newest.After(began) && newest.Before(time.Now()) {
		return
	}
	if textio.WriteBytes(path, module) == nil {
		_ = textio.WriteBytes(filepath.Join(b.CacheDir, key+".inputs"), []byte(strings.Join(inputs, "\n")))
	}
	_ = filepath.WalkDir(b.CacheDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxCacheAge {
				_ = os.Remove(path)
			}
		}
		return nil
	})
}

// A compiler is a program, and what to do where it or a part of it is missing.
type compiler struct {
	program string
	install string
	// parts maps what the program says when a part is missing to the way to install that.
	parts [][2]string
	env   []string
}

// A missingError is for a compiler, or a part of one, that is not installed.
type missingError struct{ text string }

func (e missingError) Error() string { return e.text }
func (e missingError) Unwrap() error { return exec.ErrNotFound }

// run is the one place that starts compilers. It returns what the command wrote to its standard output.
func (b *build) run(c compiler, args ...string) ([]byte, error) {
	if _, err := exec.LookPath(c.program); err != nil {
		return nil, missingError{fmt.Sprintf("%s is not on PATH, and %s needs it. Install it with: %s", c.program, b.file, c.install)}
	}
	var output, complaints bytes.Buffer
	command := exec.CommandContext(b.ctx, c.program, args...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = b.dir, &output, &complaints, time.Second
	command.Env = append(command.Environ(), c.env...)
	if b.Confine != nil {
		if err := b.Confine(command, b.scratch); err != nil {
			return nil, err
		}
	}
	err := command.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran || b.ctx.Err() != nil {
		return output.Bytes(), errors.Join(context.Cause(b.ctx), err)
	}
	said := strings.ReplaceAll(complaints.String(), b.scratch+string(filepath.Separator), "")
	if len(said) > maxCompilerOutput {
		said = strings.ToValidUTF8(said[:maxCompilerOutput], "") + "\n..."
	}
	said = fmt.Sprintf("%s could not build it (%v):\n%s", c.program, err, strings.TrimSpace(said))
	for _, part := range c.parts {
		if regexp.MustCompile(part[0]).MatchString(said) {
			return nil, missingError{said + "\n" + part[1]}
		}
	}
	return nil, errors.New(said)
}

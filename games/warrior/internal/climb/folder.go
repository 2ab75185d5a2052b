package climb

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
)

// The files of a player's folder. The gem's own are only ever read.
const (
	playerFile     = "player.rb"
	profileFile    = "playout-profile.json"
	gemProfileFile = ".profile"
	readmeFile     = "README"
	spareReadme    = "README-playout" // where a README that is not ours is in the way
	foldersHome    = "rubywarrior"
	oldFoldersHome = "ruby-warrior"
	maxTowerBytes  = 64 << 20
)

const starter = `# frozen_string_literal: true

# The warrior's player. A new Player is made for each level.
class Player
  def play_turn(warrior)
    # Sense all you like, then choose one action. README lists what the warrior can do.
  end
end
`

// A Folder is a player's files.
type Folder struct {
	Dir     string
	Profile Profile
	tower   *warrior.Tower // nil for the dark tower, whose floors are dealt
	grown   bool           // the tower has gained levels, which the folder's files do not tell yet
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func slug(name string) string { return notInSlug.ReplaceAllString(strings.ToLower(name), "-") }

// DefaultDir returns where the gem would keep a warrior's folder, below a directory.
func DefaultDir(below string, p Profile) string {
	tower := strings.TrimSuffix(filepath.Base(p.Tower), filepath.Ext(p.Tower))
	return filepath.Join(below, foldersHome, slug(p.Warrior())+"-"+slug(tower))
}

// Create makes a player's folder. The profile's tower is a built-in name or a path from the working directory. A
// player.rb that is already there is kept.
func Create(dir string, p Profile) (*Folder, error) {
	if hasProfile(dir) {
		return nil, fmt.Errorf("%s already holds a warrior: play on with it, or choose another --name", dir)
	}
	p.Format = profileFormat
	if err := p.check(); err != nil {
		return nil, err
	}
	f := &Folder{Profile: p}
	if err := f.openTower(); err != nil {
		return nil, err
	}
	if style, unknown := towergen.ParseStyle(p.Tower); unknown == nil {
		f.Profile.Tower = style.String()
	} else {
		f.Profile.Tower = pathFrom(dir, p.Tower)
	}
	f.Dir = dir
	return f, nil
}

// pathFrom returns a path that leads from dir to a file, and that cannot be taken for a built-in name.
func pathFrom(dir, file string) string {
	from, _ := filepath.Abs(dir)
	to, _ := filepath.Abs(file)
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return to
	}
	if !strings.ContainsRune(relative, filepath.Separator) {
		return "./" + relative
	}
	return filepath.ToSlash(relative)
}

// Furnish writes the files of a new folder.
func (f *Folder) Furnish() error {
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder: %w", err)
	}
	if _, err := os.Lstat(f.Player()); errors.Is(err, fs.ErrNotExist) {
		if err := textio.WriteBytes(f.Player(), []byte(starter)); err != nil {
			return err
		}
	}
	return errors.Join(f.writeReadme(), f.save())
}

func hasProfile(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, profileFile)); err == nil {
		return true
	}
	// A home directory has a .profile too, for the shell.
	_, err := readProfile(filepath.Join(dir, gemProfileFile), parseGemProfile)
	if _, missing := os.Stat(filepath.Join(dir, playerFile)); missing != nil {
		return err == nil
	}
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errNotGemProfile)
}

// Find lists the players' folders that a directory stands for: itself, or those below its rubywarrior folder.
func Find(dir string) (found []string, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	if hasProfile(dir) {
		return []string{dir}, nil
	}
	homes := []string{filepath.Join(dir, foldersHome), filepath.Join(dir, oldFoldersHome)}
	if full, _ := filepath.Abs(dir); filepath.Base(full) == foldersHome {
		homes = []string{dir}
	}
	for _, home := range homes {
		_ = fs.WalkDir(os.DirFS(home), ".", func(path string, entry fs.DirEntry, err error) error {
			if path = filepath.Join(home, path); err == nil && entry.IsDir() && hasProfile(path) {
				found = append(found, path)
				return fs.SkipDir
			}
			return nil
		})
	}
	return found, nil
}

func readProfile(file string, parse func([]byte) (Profile, error)) (Profile, error) {
	text, err := textio.ReadFile(file, maxProfileBytes)
	if err != nil {
		return Profile{}, err
	}
	p, err := parse(text)
	if err != nil {
		return p, fmt.Errorf("%s: %w", file, err)
	}
	return p, nil
}

// Open reads a player's folder. Where the gem has played there too, it goes on from whichever has climbed further.
func Open(dir string) (*Folder, error) {
	ours, err := readProfile(filepath.Join(dir, profileFile), parseProfile)
	gems, gemErr := readProfile(filepath.Join(dir, gemProfileFile), parseGemProfile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && gemErr == nil && gems.Tower == ours.Tower && gems.ahead(&ours) {
		ours, err = gems, gemErr
	}
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, Profile: ours}
	if err := f.openTower(); err != nil {
		return nil, err
	}
	if p := &f.Profile; p.Epic && p.Level < f.Levels() { // the tower has grown
		p.Level, p.Epic, p.EpicScore, p.EpicRatio = p.Level+1, false, 0, 0
		f.grown = true
	}
	return f, nil
}

func (f *Folder) openTower() error {
	switch style, unknown := towergen.ParseStyle(f.Profile.Tower); {
	case unknown != nil:
		file := filepath.FromSlash(f.Profile.Tower)
		if !filepath.IsAbs(file) {
			file = filepath.Join(f.Dir, file)
		}
		text, err := textio.ReadFile(file, maxTowerBytes)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w, or name a tower file (there is no %s)", unknown, file)
		} else if err != nil {
			return err
		}
		if f.tower, err = warrior.ReadTower(bytes.NewReader(text)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	case style == towergen.Beginner:
		f.tower = warrior.Beginner()
	case style == towergen.Intermediate:
		f.tower = warrior.Intermediate()
	}
	if f.Profile.Level > f.Levels() {
		return fmt.Errorf("the warrior is on level %d, but the tower %s ends at level %d", f.Profile.Level, f.TowerName(), f.Levels())
	}
	return nil
}

// Player returns the path of player.rb.
func (f *Folder) Player() string { return filepath.Join(f.Dir, playerFile) }

// Dealt reports whether each play meets a new floor.
func (f *Folder) Dealt() bool { return f.tower == nil }

// Levels returns the tower's height.
func (f *Folder) Levels() int {
	if f.tower == nil {
		return towergen.MaxDifficulty
	}
	return len(f.tower.Levels)
}

// TowerName returns the tower's name, fit for a terminal.
func (f *Folder) TowerName() string {
	if f.tower == nil {
		return towergen.Dark.String()
	}
	return textio.Printable(f.tower.Name)
}

// dealDark returns the floor that a game of 'run warrior --tower dark' meets.
func dealDark(ctx context.Context, level int, seed uint64, game int) (warrior.Level, error) {
	return towergen.Level(ctx, towergen.Options{Style: towergen.Dark, Difficulty: level, Seed: seed}, game)
}

func (f *Folder) save() error {
	text, err := json.MarshalIndent(f.Profile, "", "  ")
	if err != nil {
		return err
	}
	return textio.WriteBytes(filepath.Join(f.Dir, profileFile), append(text, '\n'))
}

// Readme returns the path of the file that describes the current level.
func (f *Folder) Readme() string {
	path := filepath.Join(f.Dir, readmeFile)
	if text, err := textio.ReadFile(path, 1<<20); errors.Is(err, fs.ErrNotExist) || bytes.Contains(text, []byte(readmeMark)) {
		return path
	}
	return filepath.Join(f.Dir, spareReadme)
}

func (f *Folder) writeReadme() error {
	text, err := f.describe()
	if err != nil {
		return err
	}
	return textio.WriteBytes(f.Readme(), []byte(text))
}

// Stamp returns a value that changes whenever a Ruby file in the folder is saved, added or removed.
func (f *Folder) Stamp() string {
	var stamp strings.Builder
	_ = fs.WalkDir(os.DirFS(f.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case filepath.Ext(path) == ".rb" && !strings.HasPrefix(entry.Name(), "."):
			if info, err := os.Stat(filepath.Join(f.Dir, path)); err == nil {
				fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return stamp.String()
}

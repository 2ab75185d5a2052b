package climb

import (
	"encoding/base64"
	"os"
	"strings"
	"testing"
)

var samples = []struct {
	file  string
	parse func([]byte) (Profile, error)
	want  Profile
}{
	{"format1.json", parseProfile, Profile{1, "Ada", "dark", 50, 9, 1200, true, 1300, 0.95, 31}},
	{"gem-normal.profile", parseGemProfile, Profile{Format: 1, Name: "Sir Bob_2!", Tower: "beginner", Level: 3, Score: 336}},
	{"gem-epic.profile", parseGemProfile, Profile{1, "Zoë", "intermediate", 0, 9, 336, true, 70000, 0.875, 0}},
}

func TestSamplesAreRead(t *testing.T) {
	for _, sample := range samples {
		if got, err := readProfile("testdata/"+sample.file, sample.parse); err != nil || got != sample.want {
			t.Errorf("%s: got %+v, %v", sample.file, got, err)
		}
	}
}

func TestBadProfilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "more": 1}`:                    "it has format 2",
		`{"format": 1, "tower": "dark", "storey": 1}`: `unknown field "storey"`,
		`{"format": 1, "tower": "dark", "level": 0}`:  "levels count from 1",
		`{"format": 1`: "it is not a profile",
	} {
		if _, err := parseProfile([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	for dump, want := range map[string]string{
		"export PATH":                              "not a profile of the rubywarrior gem",
		"\x04\x08o:\x08Foo\x00":                    "not a profile of the rubywarrior gem",
		"\x04\x08o:\x19Ruby":                       "cut short",
		"\x04\x08[\x04\xff\xff\xff\x7f":            "cut short",
		"\x04\x08@\x06":                            "leads nowhere",
		"\x04\x08U":                                "unknown type",
		"\x04\x08" + strings.Repeat("[\x06", 1000): "nested too deeply",
	} {
		_, err := parseGemProfile([]byte(base64.StdEncoding.EncodeToString([]byte(dump))))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", dump, err, want)
		}
	}
}

func TestTheFolderIsNamedAsInTheGem(t *testing.T) {
	if got := DefaultDir("", Profile{Name: "Sir Bob_2!", Tower: "beginner"}); !strings.HasSuffix(got, "sir-bob-2--beginner") {
		t.Error(got)
	}
}

func FuzzProfiles(f *testing.F) {
	for _, sample := range samples {
		text, err := os.ReadFile("testdata/" + sample.file)
		if err != nil {
			f.Fatal(err)
		}
		if dump, err := base64.StdEncoding.DecodeString(string(text)); err == nil {
			text = dump
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := parseProfile(data); err == nil && p.Level < 1 {
			t.Errorf("accepted %+v", p)
		}
		if p, err := parseGemProfile([]byte(base64.StdEncoding.EncodeToString(data))); err == nil && p.Level < 1 {
			t.Errorf("accepted %+v", p)
		}
	})
}

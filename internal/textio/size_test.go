package textio

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]uint64{"256MB": 256 << 20, "256m": 256 << 20, " 1.5 GiB": 3 << 29, "2Gi": 2 << 30, "77": 77, "77B": 77} {
		if got, err := ParseSize(text); got != want || err != nil {
			t.Errorf("%q gave %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "MB", "-1M", "1,5G", "5 lots", "9999T"} {
		if got, err := ParseSize(text); err == nil {
			t.Errorf("%q gave %d", text, got)
		}
	}
}

func FuzzParseSize(f *testing.F) {
	f.Add("1.1GB")
	f.Add("4096")
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := ParseSize(text); err == nil {
			if again, err := ParseSize(Size(size)); again != size || err != nil {
				t.Errorf("%d is written as %s, which gives %d, %v", size, Size(size), again, err)
			}
		}
	})
}

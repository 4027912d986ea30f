package civil

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, tt := range []struct {
		in      string
		want    Date
		wantErr string
	}{
		{"2026-03-05", "2026-03-05", ""},
		{" 2026/3/5 ", "2026-03-05", ""},
		{"2026年3月5日", "2026-03-05", ""},
		{"２０２６．３．５", "2026-03-05", ""},
		{"2026年3月", "2026-03", ""},
		{"2026-12", "2026-12", ""},
		{"03/05/2026", "", "ambiguous"},
		{"26-3-5", "", "ambiguous"},
		{"2026-02-30", "", "calendar"},
		{"2026-13", "", "calendar"},
		{"soon", "", "not a date"},
	} {
		got, err := Parse(tt.in)
		if got != tt.want || (err == nil) != (tt.wantErr == "") || err != nil && !strings.Contains(err.Error(), tt.wantErr) {
			t.Errorf("Parse(%q) = %q, %v; want %q, %q", tt.in, got, err, tt.want, tt.wantErr)
		}
	}
}

func TestWithin(t *testing.T) {
	for _, tt := range []struct {
		d, from, to Date
		want        bool
	}{
		{"2026-03-05", "", "", true},
		{"2026-03-31", "2026-03", "2026-03", true},
		{"2026-03", "2026-03-20", "2026-03-21", true},
		{"2026-04-01", "", "2026-03", false},
		{"2026-02", "2026-03-01", "", false},
	} {
		if got := tt.d.Within(tt.from, tt.to); got != tt.want {
			t.Errorf("%s within %q..%q: got %v, want %v", tt.d, tt.from, tt.to, got, tt.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2026年3月5日")
	f.Add("03/05/2026")
	f.Fuzz(func(t *testing.T, s string) {
		d, err := Parse(s)
		if err != nil {
			return
		}
		if again, err := Parse(string(d)); again != d {
			t.Errorf("%q read as %q, which reads as %q, %v", s, d, again, err)
		}
	})
}

package process

import "testing"

func TestBatchLine(t *testing.T) {
	for arg, want := range map[string]string{
		``:            `""`,
		`a b & c`:     `"a b & c"`,
		`say "hi"`:    `"say ""hi"""`,
		`C:\My dir\`:  `"C:\My dir\\"`,
		`a\"b`:        `"a\\""b"`,
		`%PATH% 100%`: `"%%cd:~,%PATH%%cd:~,% 100%%cd:~,%"`,
	} {
		want = `cmd.exe /e:on /v:off /d /s /c ""C:\Program Files\npx.cmd" ` + want + `"`
		if got, err := batchLine(`C:\Program Files\npx.cmd`, []string{arg}); got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	if _, err := batchLine("npx.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line break would end the command")
	}
}

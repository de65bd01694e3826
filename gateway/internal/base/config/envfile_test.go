package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAHashStartsACommentOnlyAfterASpace(t *testing.T) {
	for value, want := range map[string]string{
		"ab#cd": "ab#cd", "ab#cd\r": "ab#cd", " ab#cd # it's new": "ab#cd", `C:\C#\new`: `C:\C#\new`,
		"ab # c#d": "ab", `"ab #cd"`: "ab #cd", "'ab#cd' # new": "ab#cd", " # none": "",
	} {
		var got struct {
			Secret string `env:"PORTHOLE_TEST_SECRET"`
			Next   string `env:"PORTHOLE_TEST_NEXT"`
		}
		path := filepath.Join(t.TempDir(), ".env")
		if err := os.WriteFile(path, []byte("PORTHOLE_TEST_SECRET="+value+"\nPORTHOLE_TEST_NEXT=1#2"), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := Load(&got, path); err != nil || got.Secret != want || got.Next != "1#2" {
			t.Errorf("%q: got %+v, %v", value, got, err)
		}
	}
}

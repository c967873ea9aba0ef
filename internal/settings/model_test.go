package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"opine/infer"
	"opine/internal/testenv"
)

func TestModelBuiltinIsTheBuiltinBundleUnlessAFolderOfThatNameHoldsOne(t *testing.T) {
	builtin, err := infer.Builtin()
	testenv.Check(t, err)
	toy := os.DirFS(filepath.Join(testenv.Root(), "e2e/testdata/released/bundle-1"))
	t.Chdir(t.TempDir())
	expect := func(model, want string) {
		t.Helper()
		bundle, err := (&Settings{model: model}).ChosenBundle()
		if err == nil && !strings.HasPrefix(bundle.Name(), want) {
			t.Errorf("--model %s is %s, want %q", model, bundle.Name(), want)
		} else if err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("--model %s: %v, want %q", model, err, want)
		}
	}
	expect("builtin", builtin.Name())
	expect("./builtin", "Try: builtin, multilingual, or the folder")
	expect("multilingual", "bdtf-multilingual")

	testenv.Check(t, os.Mkdir("builtin", 0o700))
	expect("builtin", builtin.Name())

	testenv.Check(t, os.CopyFS("builtin", toy))
	expect("builtin", "toy@")

	testenv.Check(t, os.Remove("builtin/tokenizer.json"))
	expect("builtin", "tokenizer.json")
}

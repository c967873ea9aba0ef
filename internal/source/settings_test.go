package source

import (
	"reflect"
	"strings"
	"testing"
)

func TestEverySettingShowsInTheFlagsAndNoDefaultDoes(t *testing.T) {
	usual := Settings{Format: "JSON", Map: map[string][]string{}, Placeholder: DefaultPlaceholder}
	if flags := usual.Flags(); flags != nil {
		t.Errorf("the defaults give %q", flags)
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		var s Settings
		value := reflect.ValueOf(&s).Elem().FieldByIndex(field.Index)
		value.Set(reflect.ValueOf(map[reflect.Kind]any{
			reflect.String: "x", reflect.Bool: true, reflect.Map: map[string][]string{"x": {""}},
		}[value.Kind()]))
		if len(s.Flags()) != 1 {
			t.Errorf("%s gives %q, so a version would not pin it", field.Name, s.Flags())
		}
	}
	s := Settings{Map: map[string][]string{"text": {"b", "a"}}, DeleteIf: map[string][]string{"it's": {"b", "*"}}}
	if got, want := strings.Join(s.Flags(), " "), `--map text=b,a --delete-if 'it'\''s=*,b'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

package themes

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed starters/*.yaml
var starterFiles embed.FS

// StarterNames lists the sets that opine ships.
func StarterNames() (names []string) {
	files, _ := starterFiles.ReadDir("starters") // The embed directive promises the folder.
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// Starter returns the set of one trade, such as hotels.
func Starter(name string) (Set, error) {
	file, err := starterFiles.Open("starters/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return Set{}, fmt.Errorf("%w: there is no starter set %q, only %s",
			ErrInvalid, name, strings.Join(StarterNames(), ", "))
	}
	defer file.Close()
	return Read(file)
}

// For returns the set with each of its themes limited to some products. With none, it changes nothing.
func (s Set) For(products []string) Set {
	s = s.clone()
	for i := range s.Themes {
		if len(products) > 0 {
			s.Themes[i].Products = products
		}
	}
	return s
}

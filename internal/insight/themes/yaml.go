package themes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Read returns the checked set of a YAML file like the one that Write writes. A theme may be a
// plain list of aspects, and a list may be one line with commas or semicolons.
func Read(file io.Reader) (s Set, err error) {
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return s, err
	}
	if len(content) > MaxBytes {
		return s, fmt.Errorf("a file of themes can have at most %d bytes", MaxBytes)
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return s, err
	} else if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return s, errors.New("the file is empty. To remove every theme, write this line: themes: {}")
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return s, errors.New("the file goes on after a line of ---, and must be one document")
	}
	err = eachEntry(document.Content[0], func(key, value *yaml.Node) error {
		switch strings.ToLower(key.Value) {
		case "themes":
			return eachEntry(value, func(name, members *yaml.Node) error {
				t, err := readTheme(name.Value, members)
				s.Themes = append(s.Themes, t)
				return err
			})
		case "hidden":
			return appendList(&s.Hidden, value)
		}
		return fmt.Errorf(`line %d: %q is neither "themes" nor "hidden". Indent each theme below a line "themes:"`,
			key.Line, key.Value)
	})
	if err != nil {
		return s, err
	}
	return s.Checked()
}

func readTheme(name string, members *yaml.Node) (Theme, error) {
	t := Theme{Name: name}
	if members.Kind != yaml.MappingNode {
		return t, appendList(&t.Aspects, members)
	}
	err := eachEntry(members, func(key, value *yaml.Node) error {
		for _, l := range lists {
			if !strings.EqualFold(key.Value, l.plural) {
				continue
			}
			if l.plural == products.plural && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
				t.Products = append(t.Products, value.Value) // A product's name may have a comma.
				return nil
			}
			return appendList(l.of(&t), value)
		}
		return fmt.Errorf("line %d: a theme has categories, problems, aspects, phrases and products, and no %q",
			key.Line, key.Value)
	})
	return t, err
}

func eachEntry(node *yaml.Node, visit func(key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode && node.Tag != "!!null" {
		return fmt.Errorf("line %d: write each entry as NAME: with its members after it, and no dash before it",
			node.Line)
	}
	for i := 0; i < len(node.Content); i += 2 {
		if err := visit(node.Content[i], node.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

// appendList takes members as they are spelt, so that no, null and 1.10 stay words.
func appendList(list *[]string, node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		*list = append(*list,
			strings.FieldsFunc(node.Value, func(r rune) bool { return strings.ContainsRune(",;\n", r) })...)
	}
	for _, item := range node.Content {
		if node.Kind != yaml.SequenceNode || item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: members must be a list of words, with quotes around any that has a colon",
				item.Line)
		}
		*list = append(*list, item.Value)
	}
	if node.Kind == yaml.AliasNode {
		return fmt.Errorf("line %d: a member can be in one place only, so write it out in place of *%s",
			node.Line, node.Value)
	}
	return nil
}

// Write writes the set as YAML, in its order.
func (s Set) Write(w io.Writer) error {
	type members struct {
		Aspects    []string `yaml:"aspects,flow"`
		Phrases    []string `yaml:"phrases,flow,omitempty"`
		Categories []string `yaml:"categories,flow,omitempty"`
		Problems   []string `yaml:"problems,flow,omitempty"`
		Products   []string `yaml:"products,flow,omitempty"`
	}
	all := &yaml.Node{Kind: yaml.MappingNode}
	for _, t := range s.Themes {
		var name, value yaml.Node
		has := members{t.Aspects, t.Phrases, t.Categories, t.Problems, t.Products}
		if err := errors.Join(name.Encode(t.Name), value.Encode(has)); err != nil {
			return err
		}
		all.Content = append(all.Content, &name, &value)
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(struct {
		Themes *yaml.Node `yaml:"themes"`
		Hidden []string   `yaml:"hidden,flow"`
	}{all, s.Hidden}), encoder.Close())
}

package cli

import "os"

// input is a file that a command reads.
type input struct {
	name string
	*os.File
}

// openInputs opens every file before any is read, so that a wrong name stops the command with
// nothing half done. "-" is standard input.
func openInputs(paths []string) ([]input, error) {
	var inputs []input
	for _, path := range paths {
		if path == "-" {
			inputs = append(inputs, input{"standard input", os.Stdin})
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			closeInputs(inputs)
			return nil, err
		}
		inputs = append(inputs, input{path, file})
	}
	return inputs, nil
}

func closeInputs(inputs []input) {
	for _, in := range inputs {
		if in.File != os.Stdin {
			in.Close()
		}
	}
}

// Package multilingual holds the model that reads English, German, Spanish, French, Italian, Dutch and Portuguese.
//
// It is apart from package infer, so that only a program that imports it carries its weights.
package multilingual

import (
	"embed"

	"opine/infer"
)

//go:embed *.json *.onnx *.safetensors
var files embed.FS

// Bundle returns the model.
func Bundle() (*infer.Bundle, error) { return infer.OpenBundle(files) }

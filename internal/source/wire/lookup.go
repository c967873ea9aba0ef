package wire

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"
)

// maxReferences ends a chain of references that would not end by itself.
const maxReferences = 1000

// errAbsent is the registry's word that it has no such schema.
var errAbsent = errors.New("absent")

// schemaKey is how a record names its schema: by a GUID, or by an id.
type schemaKey struct {
	guid string
	id   int
	// subject goes with an id. Each context of a registry has ids of its own, and the registry takes the
	// context in which this subject has the id.
	subject string
}

func (k schemaKey) String() string {
	if k.guid != "" {
		return "schema " + k.guid
	}
	return fmt.Sprint("schema ", k.id)
}

// fetch returns a schema and all that it refers to, each of those after its own references.
func (r *Registry) fetch(ctx context.Context, key schemaKey) (schema sr.SubjectSchema, files []schemaFile, err error) {
	schema, err = r.lookUp(ctx, key)
	if errors.Is(err, errAbsent) || status(err) == http.StatusForbidden {
		// The producer may name subjects by another rule. Some registries then refuse, where Confluent's
		// falls back to its default context.
		if key.subject != "" {
			key.subject = ""
			schema, err = r.lookUp(ctx, key)
		}
	}
	if err != nil || schema.Type == sr.TypeJSON { // JSON is read without its schema.
		return schema, nil, err
	}
	if len(schema.References) > 0 && schema.Subject == "" && key.subject != "" {
		if schema.Subject, err = r.subjectOf(ctx, key); err != nil {
			return schema, nil, err
		}
	}
	seen := map[string]bool{}
	var follow func(subject string, references []sr.SchemaReference) error
	follow = func(subject string, references []sr.SchemaReference) error {
		for _, reference := range references {
			if seen[reference.Name] || len(seen) == maxReferences {
				continue
			}
			seen[reference.Name] = true
			referredSubject := inContextOf(subject, reference.Subject)
			referred, err := r.ask(ctx, func() (sr.SubjectSchema, error) {
				// Old records outlive the subjects of their schemas.
				return r.client.SchemaByVersion(sr.WithParams(ctx, sr.ShowDeleted), referredSubject, reference.Version)
			})
			if err == nil {
				err = follow(referredSubject, referred.References)
			}
			if err != nil {
				return err
			}
			files = append(files, schemaFile{reference.Name, referred.Schema.Schema})
		}
		return nil
	}
	err = follow(schema.Subject, schema.References)
	return schema, files, err
}

func (r *Registry) lookUp(ctx context.Context, key schemaKey) (sr.SubjectSchema, error) {
	if key.id > math.MaxInt32 { // No registry gives out such an id, and each refuses it in its own way.
		return sr.SubjectSchema{}, errAbsent
	}
	return r.ask(ctx, func() (schema sr.SubjectSchema, err error) {
		if key.guid != "" {
			return r.client.SchemaByGUID(ctx, key.guid)
		}
		// The client's own call for this would drop the subject, which newer registries give.
		err = r.client.Do(sr.WithParams(ctx, sr.Subject(key.subject)), http.MethodGet,
			fmt.Sprint("/schemas/ids/", key.id), nil, &schema)
		return schema, err
	})
}

// subjectOf returns a subject that has the schema, and so names its context. It is empty if the registry will not say.
func (r *Registry) subjectOf(ctx context.Context, key schemaKey) (string, error) {
	versions, err := r.client.SchemaVersionsByID(sr.WithParams(ctx, sr.Subject(key.subject), sr.ShowDeleted), key.id)
	if len(versions) > 0 {
		return versions[0].Subject, nil
	}
	if rejected(err) || status(err) == http.StatusForbidden {
		return "", nil
	}
	return "", err
}

// inContextOf puts a subject that names no context into that of another, as in :.shop:Author.
func inContextOf(other, subject string) string {
	if parts := strings.SplitN(other, ":", 3); len(parts) == 3 && strings.HasPrefix(other, ":.") &&
		!strings.HasPrefix(subject, ":.") {
		return ":" + parts[1] + ":" + subject
	}
	return subject
}

// ask makes a request for a schema, and returns errAbsent if there is none.
//
// A wrong path, or a proxy whose registry is restarting, also answers 404. So a refusal without one of the
// registry's own codes counts only if the registry then serves, and refuses again.
func (r *Registry) ask(ctx context.Context, request func() (sr.SubjectSchema, error)) (sr.SubjectSchema, error) {
	schema, err := request()
	if answer, ok := errors.AsType[*sr.ResponseError](err); ok && slices.Contains(
		[]int{sr.ErrSubjectNotFound.Code, sr.ErrVersionNotFound.Code, sr.ErrSchemaNotFound.Code}, answer.ErrorCode) {
		return schema, errAbsent
	}
	if rejected(err) && r.Reach(ctx) == nil {
		if schema, err = request(); rejected(err) {
			return schema, errAbsent
		}
	}
	return schema, err
}

// rejected reports whether an answer finds fault with what was asked for, and not with the login or the moment.
func rejected(err error) bool {
	return slices.Contains([]int{
		http.StatusBadRequest, http.StatusNotFound, http.StatusGone, http.StatusUnprocessableEntity,
	}, status(err))
}

// status is that of the answer in an error, or 0 if none came.
func status(err error) int {
	if answer, ok := errors.AsType[*sr.ResponseError](err); ok {
		return answer.StatusCode
	}
	return 0
}

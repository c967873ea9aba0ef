package wire

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bufbuild/protocompile/options"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"opine/schemas"
)

// compileProtobuf links a schema with those that it refers to.
//
// A registry has many files built in, which schemas import without a reference. Those that can
// hold a review's fields are supplied here, and a field of any other is left out of the tree.
func compileProtobuf(files []schemaFile) (decoder, error) {
	var linked protoregistry.Files
	for _, file := range []protoreflect.FileDescriptor{
		anypb.File_google_protobuf_any_proto,
		durationpb.File_google_protobuf_duration_proto,
		structpb.File_google_protobuf_struct_proto,
		timestamppb.File_google_protobuf_timestamp_proto,
		wrapperspb.File_google_protobuf_wrappers_proto,
	} {
		if err := linked.RegisterFile(file); err != nil {
			return nil, err
		}
	}
	var last protoreflect.FileDescriptor
	for _, file := range append([]schemaFile{
		{
			"google/type/date.proto", `syntax = "proto3"; package google.type; message Date { int32 year = 1; ` +
				`int32 month = 2; int32 day = 3; }`,
		},
		{
			"confluent/type/decimal.proto", `syntax = "proto3"; package confluent.type; ` +
				`message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }`,
		},
	}, files...) {
		if _, err := linked.FindFileByPath(file.name); err == nil {
			continue
		}
		var err error
		if last, err = linkProtobuf(file, &linked); err != nil {
			return nil, err
		}
	}
	last = withMessages(last)
	return func(data []byte, index []int) (any, error) { return decodeProtobuf(last, data, index) }, nil
}

// withMessages returns the file whose messages a record's index counts. A schema with no message of its own
// stands for the one file that it imports publicly.
func withMessages(file protoreflect.FileDescriptor) protoreflect.FileDescriptor {
	var public []protoreflect.FileDescriptor
	for i := range file.Imports().Len() {
		if imported := file.Imports().Get(i); imported.IsPublic {
			public = append(public, imported.FileDescriptor)
		}
	}
	if file.Messages().Len() == 0 && len(public) == 1 {
		return withMessages(public[0])
	}
	return file
}

func linkProtobuf(file schemaFile, linked *protoregistry.Files) (protoreflect.FileDescriptor, error) {
	handler := reporter.NewHandler(nil)
	syntax, err := parser.Parse(file.name, strings.NewReader(file.text), handler)
	if err != nil {
		return nil, err
	}
	// The parser's own checks would refuse maps as a registry spells them out, with map_entry.
	parsed, err := parser.ResultFromAST(syntax, false, handler)
	if err != nil {
		return nil, err
	}
	mapsLast(parsed.FileDescriptorProto().GetMessageType())
	if _, err := options.InterpretUnlinkedOptions(parsed); err != nil {
		return nil, err
	}
	descriptor, err := protodesc.FileOptions{AllowUnresolvable: true}.New(parsed.FileDescriptorProto(), linked)
	if err != nil {
		return nil, err
	}
	return descriptor, linked.RegisterFile(descriptor)
}

// mapsLast moves the types that the parser made up for map fields behind the nested messages,
// because a record's index counts only those that the schema's text has.
func mapsLast(messages []*descriptorpb.DescriptorProto) {
	for _, message := range messages {
		var written, madeUp []*descriptorpb.DescriptorProto
		for _, nested := range message.GetNestedType() {
			if nested.GetOptions().GetMapEntry() {
				madeUp = append(madeUp, nested)
			} else {
				written = append(written, nested)
			}
		}
		mapsLast(written)
		message.NestedType = slices.Concat(written, madeUp)
	}
}

// decodeProtobuf reads the message type that index leads to, among a file's and their nested ones.
func decodeProtobuf(file protoreflect.FileDescriptor, data []byte, index []int) (any, error) {
	var descriptor protoreflect.MessageDescriptor
	choice := file.Messages()
	for _, i := range index {
		if i < 0 || i >= choice.Len() {
			return nil, fmt.Errorf("it has no message type at index %v", index)
		}
		descriptor = choice.Get(i)
		choice = descriptor.Messages()
	}
	message := dynamicpb.NewMessage(descriptor)
	if err := (proto.UnmarshalOptions{DiscardUnknown: true, AllowPartial: true}).Unmarshal(data, message); err != nil {
		return nil, err
	}
	return protoTree(message), nil
}

// protoTree keeps a field that is unset only where Protobuf cannot tell that from its default.
func protoTree(message protoreflect.Message) any {
	fields := message.Descriptor().Fields()
	named := func(name protoreflect.Name) protoreflect.Value { return message.Get(fields.ByName(name)) }
	name := message.Descriptor().FullName()
	switch {
	case name == "google.protobuf.Timestamp":
		return instant(time.Unix(named("seconds").Int(), named("nanos").Int()))
	case name == "google.type.Date":
		year, month, day := int(named("year").Int()), time.Month(named("month").Int()), int(named("day").Int())
		date := schemas.Time{At: time.Date(year, month, max(day, 1), 0, 0, 0, 0, time.UTC), Precision: schemas.Day}
		if day == 0 {
			date.Precision = schemas.Month
		}
		if month == 0 {
			return nil
		}
		return date
	case name == "confluent.type.Decimal":
		return unscale(named("value").Bytes(), int(named("scale").Int()))
	case name == "google.protobuf.Value":
		if field := message.WhichOneof(message.Descriptor().Oneofs().Get(0)); field != nil && field.Enum() == nil {
			return protoField(field, message.Get(field))
		}
		return nil
	case name == "google.protobuf.Struct" || name == "google.protobuf.ListValue" ||
		message.Descriptor().ParentFile() == wrapperspb.File_google_protobuf_wrappers_proto:
		return protoField(fields.Get(0), message.Get(fields.Get(0)))
	}
	object := map[string]any{}
	for i := range fields.Len() {
		if field := fields.Get(i); field.Kind().IsValid() && (message.Has(field) || !field.HasPresence()) {
			object[string(field.Name())] = protoField(field, message.Get(field))
		}
	}
	return object
}

func protoField(field protoreflect.FieldDescriptor, value protoreflect.Value) any {
	switch value := value.Interface().(type) {
	case protoreflect.Map:
		object := make(map[string]any, value.Len())
		for key, child := range value.Range {
			object[key.String()] = protoField(field.MapValue(), child)
		}
		return object
	case protoreflect.List:
		list := make([]any, value.Len())
		for i := range list {
			list[i] = protoField(field, value.Get(i))
		}
		return list
	case protoreflect.Message:
		return protoTree(value)
	case protoreflect.EnumNumber:
		if known := field.Enum().Values().ByNumber(value); known != nil {
			return string(known.Name())
		}
		return leaf(int32(value))
	default:
		return leaf(value)
	}
}

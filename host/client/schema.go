package client

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// errUncheckable is the schema's fault, not the value's.
var errUncheckable = errors.New("its schema cannot be applied")

// check validates JSON against a server's schema. It loads nothing that the
// schema refers to, and gives up on one that is made to take for ever.
func check(schema, value []byte, formats bool) (err error) {
	if len(schema) > maxCheckedSchemaBytes {
		return fmt.Errorf("%w: it is larger than %d KiB", errUncheckable, maxCheckedSchemaBytes>>10)
	}
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("%w: %v", errUncheckable, reason)
		}
	}()
	compiled, err := compile(schema, formats)
	if err != nil {
		return fmt.Errorf("%w: %w", errUncheckable, err)
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return err
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(instance))
	if !ok {
		return nil
	}
	for len(invalid.Causes) > 0 {
		invalid = invalid.Causes[0]
	}
	words := invalid.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	if len(invalid.InstanceLocation) > 0 {
		words = "at " + strings.Join(invalid.InstanceLocation, ".") + ", " + words
	}
	return errors.New(words)
}

func compile(schema []byte, formats bool) (*jsonschema.Schema, error) {
	const name = "urn:foyer:schema"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(pattern)
	compiler.AssertFormat()
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(meter(formats))
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	return compiler.Compile(name)
}

// pattern lets anything match an expression that Go cannot run, such as a lookahead.
func pattern(expression string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(expression); err == nil {
		return compiled, nil
	}
	return regexp.MustCompile(""), nil
}

// meter makes validation panic when it has run too long, as the library has no
// way to stop it. It hooks each subschema's format, which is checked before the
// library descends any further.
func meter(formats bool) *jsonschema.Vocabulary {
	steps, deadline := 0, time.Now().Add(maxCheckTime)
	step := func() {
		if steps++; steps > maxCheckSteps || time.Now().After(deadline) {
			panic("it takes too long")
		}
	}
	return &jsonschema.Vocabulary{
		URL: "urn:foyer:meter",
		Compile: func(ctx *jsonschema.CompilerContext, _ map[string]any) (jsonschema.SchemaExt, error) {
			step()
			schema := ctx.Enqueue(nil)
			own := schema.Format
			schema.Format = &jsonschema.Format{Validate: func(value any) error {
				step()
				if formats && own != nil {
					return own.Validate(value)
				}
				return nil
			}}
			if own != nil {
				schema.Format.Name = own.Name
			}
			return nil, nil
		},
	}
}

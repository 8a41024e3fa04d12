package chat

import (
	"testing"

	"foyer/host/consent"
)

func TestAcceptableRoots(t *testing.T) {
	const empty = `{"properties":{},"type":"object"}`
	for schema, want := range map[consent.Schema]string{
		``: empty, `true`: empty, `{"type":"object"}`: empty, `{"type":"string","properties":null,"required":null}`: empty,
		`{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#"}`:                                      empty,
		`{"properties":{"a":{}},"required":["a","a","gone"]}`:                                                   `{"properties":{"a":{}},"required":["a"],"type":"object"}`,
		`{"oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},{"properties":{"k":{"const":2},"b":{}}}]}`: `{"properties":{"b":{},"k":{"anyOf":[{"const":1},{"const":2}]}},"type":"object"}`,
		`{"$ref":"#/$defs/a","$defs":{"a":{"properties":{"b":{}},"required":["b"]}}}`:                           `{"$defs":{"a":{"properties":{"b":{}},"required":["b"]}},"properties":{"b":{}},"required":["b"],"type":"object"}`,
	} {
		equal(t, string(acceptable(schema, "m")), want)
	}
}

func TestAcceptableProperties(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"array"}`:                                        `{"items":{},"type":"array"}`,
		`{"type":["array","null"]}`:                               `{"items":{},"type":["array","null"]}`,
		`{"type":"array","items":[{"type":"array"}]}`:             `{"items":{"anyOf":[{"items":{},"type":"array"}]},"type":"array"}`,
		`{"type":"string","pattern":"^(?!x).*$"}`:                 `{"type":"string"}`,
		`{"pattern":"^\\p{L}$"}`:                                  `{}`,
		`{"type":"any","required":true,"description":null}`:       `{}`,
		`{"exclusiveMinimum":true,"enum":[]}`:                     `{}`,
		`{"pattern":"^\\d+$"}`:                                    `{}`,
		`{"maxLength":10000,"minLength":1,"minItems":-1}`:         `{"minLength":1}`,
		`{"properties":{"a":{},"b":{}},"required":["a","b","a"]}`: `{"properties":{"a":{},"b":{}},"required":["a","b"]}`,
		`{"$ref":"other.json"}`:                                   `{}`,
		`{"$ref":"#/$defs/gone"}`:                                 `{}`,
		`"string"`:                                                `{}`,
		// These are left as they are.
		`{"pattern":"^[a-z]+$"}`:                       "",
		`{"$ref":"#"}`:                                 "",
		`{"maximum":9007199254740993}`:                 "",
		`{"default":{"type":"array"}}`:                 "",
		`{"properties":{"pattern":{"type":"string"}}}`: "",
	} {
		if want == "" {
			want = property
		}
		equal(t, string(acceptable(consent.Schema(`{"properties":{"p":`+property+`}}`), "m")), `{"properties":{"p":`+want+`},"type":"object"}`)
	}
}

func TestArgumentNamesThatAnthropicRefuses(t *testing.T) {
	const schema = `{"additionalProperties":false,"properties":{"$top":{},"id":{}},"type":"object"}`
	equal(t, string(acceptable(schema, "gpt-6-sol")), schema)
	equal(t, string(acceptable(schema, "anthropic/claude-opus")), `{"description":"Further properties: {\"$top\":{}}","properties":{"id":{}},"type":"object"}`)
}

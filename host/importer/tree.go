package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A config of any format is read into a tree of object, []any, string, bool and
// nil. Numbers are strings, spelled as in the file.
type object []member

type member struct {
	key   string
	value any
}

// get is the value of the first of the keys that has one. Where a key is
// repeated the last counts, as in the apps that read these files.
func (o object) get(keys ...string) any {
	for _, key := range keys {
		for _, m := range slices.Backward(o) {
			if m.key == key && m.value != nil {
				return m.value
			}
		}
	}
	return nil
}

// at follows a dotted path. The path may also be one key, as in VS Code's settings.
func (o object) at(path string) any {
	first, rest, nested := strings.Cut(path, ".")
	if value := o.get(path); value != nil || !nested {
		return value
	}
	inner, _ := o.get(first).(object)
	return inner.at(rest)
}

func scalar(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

// fields reads an object's values by type, and remembers the first mismatch.
type fields struct {
	object
	err error
}

func (f *fields) fail(key, want string) {
	if f.err == nil {
		f.err = fmt.Errorf("%q must be %s", key, want)
	}
}

func (f *fields) find(keys []string) (string, any) {
	for _, key := range keys {
		if value := f.get(key); value != nil && value != "" {
			return key, value
		}
	}
	return "", nil
}

func (f *fields) text(keys ...string) string {
	key, value := f.find(keys)
	text, ok := value.(string)
	if value != nil && !ok {
		f.fail(key, "text")
	}
	return text
}

func (f *fields) is(key string, want bool) bool {
	value := f.get(key)
	text, _ := scalar(value)
	got, ok := map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}[strings.ToLower(text)]
	if value != nil && !ok {
		f.fail(key, "true or false")
	}
	return ok && got == want
}

func (f *fields) list(keys ...string) []string {
	key, value := f.find(keys)
	items, ok := value.([]any)
	if value != nil && !ok {
		f.fail(key, "a list")
	}
	var texts []string
	for _, item := range items {
		text, ok := scalar(item)
		if !ok {
			f.fail(key, "a list of texts")
		}
		texts = append(texts, text)
	}
	return texts
}

type pair struct{ name, value string }

// pairs leaves out names whose value is null.
func (f *fields) pairs(keys ...string) []pair {
	key, value := f.find(keys)
	members, ok := value.(object)
	if list, isList := value.([]any); value != nil && !ok && (!isList || len(list) > 0) {
		f.fail(key, "names with their values")
	}
	var pairs []pair
	for _, m := range members {
		if text, ok := scalar(m.value); ok {
			pairs = append(pairs, pair{m.key, text})
		} else if m.value != nil {
			f.fail(key, "names with a text for each")
		}
	}
	return pairs
}

func anyList(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

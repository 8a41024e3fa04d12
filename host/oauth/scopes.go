package oauth

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// union returns the scopes of all lists, sorted and once each. An entry may
// itself be a list with spaces between.
func union(lists ...[]string) []string {
	var all []string
	for _, entry := range slices.Concat(lists...) {
		all = append(all, strings.Fields(entry)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// without returns the scopes that are not in the sorted list drop.
func without(scopes, drop []string) []string {
	var rest []string
	for _, scope := range scopes {
		if _, found := slices.BinarySearch(drop, scope); !found {
			rest = append(rest, scope)
		}
	}
	return rest
}

// covers reports whether the sorted list have holds all of want.
func covers(have, want []string) bool { return len(without(want, have)) == 0 }

// checkScopes refuses scopes that could not be shown to the user faithfully.
func checkScopes(scopes []string) error {
	all := strings.Join(scopes, " ")
	if len(all) > maxScopeBytes {
		return fmt.Errorf("The server asks for more than %d KB of scopes. Tell its publisher", maxScopeBytes>>10)
	}
	if strings.ContainsFunc(all, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }) {
		return fmt.Errorf("The server asks for scopes with characters that OAuth does not allow (%+q). Tell its publisher", clip(all))
	}
	return nil
}

// issuedScopes reads a token response's scope field. Leaving it out means "as expected".
func issuedScopes(field any, expected []string) []string {
	entries, isList := field.([]any)
	if !isList && field != nil {
		entries = []any{field}
	}
	var scopes []string
	for _, entry := range entries {
		for scope := range strings.FieldsSeq(fmt.Sprint(entry)) {
			if !covers(expected, []string{scope}) {
				scope = strings.ReplaceAll(scope, ",", " ") // GitHub separates with commas
			}
			scopes = append(scopes, scope)
		}
	}
	if len(scopes) == 0 {
		return expected
	}
	return union(scopes)
}

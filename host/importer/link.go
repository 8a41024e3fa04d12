package importer

import (
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// The links behind "Add to Cursor" and "Install in VS Code" buttons, and their web forms.
var installLink = regexp.MustCompile(`(?is)^(?:(?:cursor|vscode|vscode-insiders):[^?\s]*mcp/install|lmstudio://add_mcp|` +
	`https://(?:www\.)?cursor\.com/(?:[\w-]+/)?install-mcp|https://(?:insiders\.)?vscode\.dev/redirect/mcp/install)/?\?(.*)$`)

var errDamagedLink = errors.New("the install link is cut short or damaged: copy it again")

func readLink(link string) ([]entry, error) {
	query := installLink.FindStringSubmatch(link)[1]
	// A + stays a +: these links leave it unescaped in base64.
	if whole, err := url.PathUnescape(query); err == nil && strings.HasPrefix(whole, "{") {
		e, err := jsonEntry("", whole)
		return []entry{e}, err
	}
	params, err := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B"))
	config := params.Get("config")
	if err != nil || config == "" {
		return nil, errDamagedLink
	}
	if !strings.HasPrefix(config, "{") {
		data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(config))
		if err != nil {
			return nil, errDamagedLink
		}
		config = string(data)
	}
	e, err := jsonEntry(strings.ReplaceAll(params.Get("name"), "+", " "), config)
	if err != nil {
		return nil, errDamagedLink
	}
	if inputs, err := parseJSON(params.Get("inputs")); err == nil {
		more, _ := inputs.([]any)
		e.inputs = append(e.inputs, more...)
	}
	return []entry{e}, nil
}

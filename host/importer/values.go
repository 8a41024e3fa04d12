package importer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foyer/host/consent"
	"foyer/host/draft"
)

var (
	variable = regexp.MustCompile(`\$\{([\w/][\w:./-]*?)(:-[^{}]*)?\}|%([A-Z][A-Z_]{2,}[A-Z0-9_]*)%`)
	// Only as a whole value, since a password or script may have a $ of its own.
	bareVariable = regexp.MustCompile(`^(Bearer |--?[\w-]+=|)\$([A-Z][A-Z0-9_]*)(/.*|)$`)

	anglePlaceholder    = `<\pL[\pL\d_ .,'/-]+[\pL\d]>`
	embeddedPlaceholder = regexp.MustCompile(anglePlaceholder + `|\{\{ ?\w+ ?\}\}|[\[{]?\b(?:YOUR(?:[_-][A-Z0-9]+)+|(?i:(?:[a-z]+[_-])?your[_-](?:[a-z0-9]+[_-])*(?:key|token|secret|password|here|id|pat)))\b[\]}]?`)
	wholePlaceholder    = regexp.MustCompile(`(?i)^(?:(?:[a-z]:|~|\.)?[/\\]?(?:(?:absolute|full)[/\\])?path[/\\]to[/\\].*|(?:[a-z]:)?[/\\](?:users|home)[/\\](?:username|your\w*name)(?:[/\\].*)?|(?:[a-z]+[_-])*(?:x{6,}|\.\.\.)|(?:\w+[_-])+(?:key|token|secret)[_-]here|change_?me|replace[_-]?me)$`)
	replaceable         = regexp.MustCompile(variable.String() + `|` + embeddedPlaceholder.String())
)

// values turns an entry's variables and placeholders into references.
type values struct {
	origin
	remote bool
	drawn  []string          // the variables of Foyer's environment that were used, but for a command's paths
	own    map[string]string // the entry's own environment
	known  []draft.Blank     // with their values
	blanks []draft.Blank     // for the user to fill in
	named  map[string]string // references, by what they stand for
}

// A place is where a text stands.
type place struct {
	label   string // the variable, header or flag that it is the value of
	secret  bool   // whatever is typed here is a credential
	visible bool   // it says what runs or where to connect, so it cannot be hidden
	// inHost is beside other text in a host's name, which is looked up before the user agrees.
	inHost bool
}

func (v *values) visible(text string) string { return v.expand(text, place{visible: true}) }

func (v *values) setting(p pair, isHeader bool) string {
	return v.expand(p.value, place{label: p.name, secret: isHeader || draft.NamesCredential(p.name)})
}

func (v *values) argument(previous, arg string) string {
	if !strings.HasPrefix(previous, "--") || strings.Contains(previous, "=") || previous == "--" {
		previous = ""
	}
	return v.expand(arg, place{label: previous, secret: draft.NamesCredential(previous)})
}

var (
	urlStart   = regexp.MustCompile(`^(?:\w+://)?(?:\$\{[^}]*\}|[^/?#])*`)
	wholeHost  = regexp.MustCompile(`^(?:\w+://)?\$(?:\{[^}]*\}|\w+)(?::|$)`)
	portNumber = regexp.MustCompile(`^\d{1,5}$`)
)

func (v *values) address(url string) string {
	start := urlStart.FindString(url)
	whole := wholeHost.FindString(start)
	return v.visible(whole) + v.expand(start[len(whole):], place{visible: true, inHost: true}) + v.expand(url[len(start):], place{})
}

// client is nil if the user would have to complete it: it has no blanks.
func (v *values) client(id, secret string) *draft.Client {
	var drawn []string
	complete := true
	resolve := func(text string) string {
		complete = complete && !embeddedPlaceholder.MatchString(text)
		return variable.ReplaceAllStringFunc(text, func(ref string) string {
			name := strings.TrimPrefix(variable.FindStringSubmatch(ref)[1], "env:")
			value := os.Getenv(name)
			drawn = append(drawn, name)
			complete = complete && value != ""
			return value
		})
	}
	if client := (draft.Client{ID: resolve(id), Secret: resolve(secret)}); complete {
		v.drawn = append(v.drawn, drawn...)
		return &client
	}
	return nil
}

func (v *values) expand(text string, at place) string {
	if wholePlaceholder.MatchString(text) {
		return v.placeholder(text, cmp.Or(at.label, "VALUE"), at)
	}
	text = bareVariable.ReplaceAllString(text, "$1$${$2}$3")
	return replaceable.ReplaceAllStringFunc(text, func(found string) string {
		if m := variable.FindStringSubmatch(found); m != nil {
			return v.variable(m[1]+m[3], m[2], at)
		}
		if found == text && at.label != "" {
			return v.placeholder(found, at.label, at)
		}
		return v.placeholder(found, found, at)
	})
}

func (v *values) placeholder(text, label string, at place) string {
	if label == "VALUE" && strings.ContainsAny(text, `/\`) {
		label = "PATH"
	}
	name := strings.TrimSuffix(strings.TrimPrefix(draft.VariableName(label), "YOUR_"), "_HERE")
	return v.refer(&v.blanks, "", draft.Blank{Name: name, Description: "In place of " + text, Secret: at.secret || !at.visible && draft.NamesCredential(name)})
}

func (v *values) variable(name, fallback string, at place) string {
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		return v.input(id, at)
	}
	switch name {
	case "userHome":
		return draft.ExpandHome("~")
	case "pathSeparator", "/":
		return string(filepath.Separator)
	case "workspaceFolder", "workspaceRoot", "PWD", "CLAUDE_PROJECT_DIR":
		if v.project {
			return v.folder
		}
		return v.refer(&v.blanks, "project", draft.Blank{Name: "PROJECT_FOLDER", Description: "The full path of the folder to work in"})
	case "workspaceFolderBasename":
		if v.project {
			return filepath.Base(v.folder)
		}
	}

	name = strings.TrimPrefix(name, "env:")
	credential := draft.NamesCredential(name)
	value, isOwn := v.own[name]
	if !isOwn {
		value = os.Getenv(name)
	}
	switch {
	case value == "" && fallback != "":
		return strings.TrimPrefix(fallback, ":-")
	case value == "":
		return v.refer(&v.blanks, "env:"+name, draft.Blank{Name: name, Description: "The variable " + name + " is not set", Secret: at.secret || credential})
	case isOwn && strings.Contains(value, "${"), !credential && (isOwn || !v.remote && filepath.IsAbs(value)):
		return value
	case !isOwn && at.inHost && !credential && !portNumber.MatchString(value):
		return v.refer(&v.blanks, "host:"+name, draft.Blank{Name: name, Description: "Part of the host's name, so Foyer does not take it from your variable " + name})
	}
	if !isOwn {
		v.drawn = append(v.drawn, name)
	}
	if at.visible && !credential {
		return value
	}
	return v.refer(&v.known, "env:"+name, draft.Blank{Name: name, Value: value, Secret: true})
}

// input is one of VS Code's questions. One that would run a command is typed instead.
func (v *values) input(id string, at place) string {
	blank := draft.Blank{Name: id, Secret: at.secret || draft.NamesCredential(id)}
	for _, input := range v.inputs {
		if o, _ := input.(object); o.get("id") == id {
			f := fields{object: o}
			blank.Description, blank.Default = f.text("description"), f.text("default")
			blank.Secret = blank.Secret || f.is("password", true)
			if choices := f.list("options"); !slices.Contains(choices, "") {
				blank.Choices = choices
			}
		}
	}
	return v.refer(&v.blanks, "input:"+id, blank)
}

// refer adds the blank to the list under a name of its own, unless what it
// stands for, the key, has one already.
func (v *values) refer(list *[]draft.Blank, key string, blank draft.Blank) string {
	if len(v.known)+len(v.blanks) > maxSettings { // Validate refuses the draft
		return ""
	}
	if name := v.named[key]; key != "" && name != "" {
		if i := slices.IndexFunc(*list, func(b draft.Blank) bool { return b.Name == name }); i >= 0 {
			(*list)[i].Secret = (*list)[i].Secret || blank.Secret
			return consent.Reference(name)
		}
	}
	if v.named == nil {
		v.named = map[string]string{}
	}
	base := cmp.Or(blank.Name, "VALUE")
	blank.Name = base
	for n := 2; v.named["name:"+blank.Name] != ""; n++ {
		blank.Name = fmt.Sprintf("%s_%d", base, n)
	}
	v.named[key], v.named["name:"+blank.Name] = blank.Name, blank.Name
	*list = append(*list, blank)
	return consent.Reference(blank.Name)
}

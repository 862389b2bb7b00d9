// Package agent decides what kind of input it has, and runs the tool loop, over functions that it is handed.
package agent

import (
	"regexp"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Kind is what an input asks for.
type Kind int

// The kinds of input. All but Data are recognised by their wording, at no cost in model calls.
const (
	Data Kind = iota
	Greeting
	Thanks
	SmallTalk
	Farewell
	Change
	ListTables
	DescribeTable
	RelateTables
)

// Route is an input's kind, with the tables that a question about the schema names.
type Route struct {
	Kind   Kind
	Tables []*kg.Table
}

func whole(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:` + alternatives +
		`)(?: (?:there|joinery|again|all|then|now|today|a lot|so much|very much|for (?:now|that|the help|your help)))* ?)+$`)
}

const (
	greetings = `hi|hello|hey|howdy|greetings|good (?:morning|afternoon|evening|day)|hola|bonjour|hallo|ciao`
	thanks    = `thanks|thank you|cheers|great|nice|cool|perfect|ok|okay|awesome|got it|that s (?:great|helpful|it)|gracias|merci|danke`
	chatter   = `how are you(?: doing)?|how s it going|what s up|who are you|what are you|what can you do|what can i ask(?: you)?|help|` +
		`are you there|tell me a joke|what s your name|what is your name`
	farewells = `bye|goodbye|good bye|see you(?: later| soon| tomorrow)?|good night|that s all|that is all|quit|exit|adios|au revoir`
	polite    = `^(?:(?:please|can you|could you|would you|i want to|i need to|let s|now) )*`
)

var (
	fixedKinds = []struct {
		kind    Kind
		pattern *regexp.Regexp
	}{
		{Greeting, whole(greetings)},
		{Thanks, whole(thanks)},
		{SmallTalk, whole(greetings + "|" + chatter)},
		{Farewell, whole(thanks + "|" + farewells)},
		{ListTables, regexp.MustCompile(polite + `(?:(?:what|which) (?:tables|data)(?: (?:are|is|do|there|we|i|you|have|exist|available|in|` +
			`the|this|database))*|` +
			`(?:list|show)(?: me)?(?: all)?(?: the)? (?:tables|schema)|describe (?:the |this )?(?:database|data|schema)|what(?: s| is) in ` +
			`(?:the|this) (?:database|data))$`)},
		{Change, regexp.MustCompile(polite + `(?:delete|truncate|erase|wipe|purge|insert|alter|overwrite|drop (?:the )?(?:\w+ )*(?:table|` +
			`database|column|view)|create (?:a |the |new )*(?:table|view|index)|update (?:the|all|every|each|\w+ set) .*)\b`)},
	}
	// After an answer, these verbs more likely adjust the query than the data. With no article they are nouns: "change in orders by month".
	looseChange = regexp.MustCompile(polite + `(?:remove|rename|add (?:a |an )?(?:row|record|column)|` +
		`(?:set|change|increase|decrease|raise|lower|mark) (?:the|all|every|each) .*\b(?:to|by|as))\b`)
	describing = regexp.MustCompile(polite + `(?:describe|explain|tell me about|what(?: s| is) in|(?:show|list|what are|what is)(?: me)? ` +
		`the (?:columns|fields|schema|structure) (?:of|in|for)|` +
		`(?:what|which) (?:columns|fields) (?:does|do|are in|are there in)) (?:the )?(?:table )?(.+?)(?: table)?(?: have| contain)?$`)
	relating = regexp.MustCompile(`^(?:how (?:do|does|is|are|can i|do i)(?: join| link| connect)?|what(?: s| is) the (?:relationship|` +
		`relation|link|connection) between) (?:the )?(.+?)(?: table)? ` +
		`(?:(?:relates?|related|links?|linked|connects?|connected|joins?|joined) (?:to|with)|and|to|with) (?:the )?(.+?)(?: tables?)?(?: ` +
		`(?:relate|related|linked|connected|joined|join))?$`)
)

// Classify tells what an input asks for. Anything that it is not sure of is a question about the data.
func Classify(text string, g *kg.Graph, inConversation bool) Route {
	folded := words.Fold(strings.ReplaceAll(text, "_", " "))
	for _, fixed := range fixedKinds {
		if fixed.pattern.MatchString(folded) {
			return Route{Kind: fixed.kind}
		}
	}
	if !inConversation && looseChange.MatchString(folded) {
		return Route{Kind: Change}
	}
	if match := describing.FindStringSubmatch(folded); match != nil && tableCalled(g, match[1]) != nil {
		return Route{DescribeTable, []*kg.Table{tableCalled(g, match[1])}}
	}
	if match := relating.FindStringSubmatch(folded); match != nil && tableCalled(g, match[1]) != nil && tableCalled(g, match[2]) != nil {
		return Route{RelateTables, []*kg.Table{tableCalled(g, match[1]), tableCalled(g, match[2])}}
	}
	return Route{Kind: Data}
}

func tableCalled(g *kg.Graph, phrase string) *kg.Table {
	for _, table := range g.Tables {
		for _, name := range append([]string{table.Name, table.BareName(), table.Noun()}, table.Synonyms...) {
			if words.Glued(name) == words.Glued(phrase) {
				return table
			}
		}
	}
	return nil
}

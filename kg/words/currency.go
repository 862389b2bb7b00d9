package words

import (
	"regexp"
	"strings"

	"golang.org/x/text/currency"
)

var (
	currencySign    = regexp.MustCompile(`^[A-Z]{0,3}\p{Sc}$`)
	currencyLetters = Set("kr zł kč lei лв руб грн fr rs rp 円 元 원")
)

// IsCurrency reports whether text is an ISO 4217 code in capitals, or a sign such as €, R$ or zł.
func IsCurrency(text string) bool {
	if _, err := currency.ParseISO(text); err == nil && text == strings.ToUpper(text) {
		return true
	}
	return currencySign.MatchString(text) || currencyLetters[strings.ToLower(strings.TrimSuffix(text, "."))]
}

package files

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"joinery/kg/words"
)

const (
	// A column with more places than this holds measurements, not money.
	maxMoneyScale = 4
	// A double keeps this many digits.
	doubleDigits = 17
	// Larger exponents are left as they are, for a double.
	maxExpandedExponent = 30
	// Longer text is not searched for signs, units and separators.
	maxNumberBytes = 400
)

var (
	unitWord = regexp.MustCompile(`\d[ \x{a0}]\pL{1,3}$`)
	// leadingCurrency is the likes of R$ 5 and USD 5.00. A code before plain digits, as in TOP 10, is more often a name.
	leadingCurrency = regexp.MustCompile(`^(?:([A-Z]{1,3}\p{Sc}) ?-?\d|([A-Z]{3}) -?\d+[.,'’]\d)`)
)

// number is a number as someone wrote it.
type number struct {
	negative bool
	// whole has no leading zeros, and fraction no trailing ones.
	whole, fraction string
	// extreme is the whole spelling of an infinity or a number with a large exponent.
	extreme string
	// unit is a currency sign, a percent sign, or a short word after the digits.
	unit string
	// plain says that DuckDB reads the original spelling as this number.
	plain bool
	// padded says that zeros follow the last digit of a fraction, as in 4000.10.
	padded bool
}

func (n number) String() string {
	text := n.extreme
	if text == "" {
		text = strings.TrimSuffix(strings.Repeat("0", 1-min(1, len(n.whole)))+n.whole+"."+n.fraction, ".")
	}
	if n.negative {
		return "-" + text
	}
	return text
}

func (n number) float() float64 {
	value, _ := strconv.ParseFloat(n.String(), 64)
	return value
}

// approximate is a quick float, for sums that are only compared.
func (n number) approximate() float64 {
	value, scale := 0.0, 1.0
	for i := range len(n.whole) {
		value = value*10 + float64(n.whole[i]-'0')
	}
	for i := range len(n.fraction) {
		value, scale = value*10+float64(n.fraction[i]-'0'), scale*10
	}
	if n.negative {
		scale = -scale
	}
	return value / scale
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// parseNumber reads text as a number whose decimal mark is '.' or ','. Digits with a leading zero are a code, not a number.
func parseNumber(text string, mark byte) (number, bool) {
	var n number
	body := text
	n.negative = len(text) > 1 && text[0] == '-'
	if n.negative {
		body = text[1:]
	}
	whole, rest := cutDigits(body)
	if whole != "" && len(rest) > 1 && rest[0] == '.' {
		n.fraction, rest = cutDigits(rest[1:])
		if mark != '.' && rest == "" && len(n.fraction) != 3 {
			return n, false // the point cannot group thousands
		}
	}
	n.plain = whole != "" && rest == "" && (mark == '.' || len(whole) == len(body))
	if !n.plain {
		return parseDressedNumber(text, mark)
	}
	if whole[0] != '0' {
		n.whole = whole
	}
	places := len(n.fraction)
	n.fraction = strings.TrimRight(n.fraction, "0")
	n.padded = n.fraction != "" && len(n.fraction) < places
	return n, whole[0] != '0' || len(whole) == 1
}

func parseDressedNumber(text string, mark byte) (number, bool) {
	var n number
	if len(text) > maxNumberBytes {
		return n, false
	}
	body := n.undress(width.Fold.String(text))
	if strings.EqualFold(body, "inf") && text != "INF" || strings.EqualFold(body, "infinity") {
		n.extreme = "inf"
		return n, true
	}
	whole, rest, ok := cutGroupedDigits(body, mark)
	// A plus before many digits is a telephone number.
	if !ok || len(whole) > 1 && whole[0] == '0' || strings.HasPrefix(text, "+") && len(whole) > 7 && rest == "" {
		return n, false
	}
	marked := rest != "" && rest[0] == mark
	if marked {
		n.fraction, rest = cutDigits(rest[1:])
	}
	n.whole = whole
	if whole+n.fraction == "" {
		return n, false
	}
	exponent := 0
	if rest != "" {
		var err error
		exponent, err = strconv.Atoi(rest[1:])
		// Codes such as 12E3 have neither a decimal mark nor a signed exponent.
		if err != nil || rest[0] != 'e' && rest[0] != 'E' || !marked && isDigit(rest[1]) || max(exponent, -exponent) > 324 {
			return n, false
		}
	}
	if n.unit == "%" {
		exponent -= 2
	}
	n.shift(exponent)
	return n, true
}

// undress takes the sign and the unit from around the digits: -$5, $-5, (5), 5-, 5 €, 5%.
func (n *number) undress(text string) string {
	signed := false
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		text, n.negative, signed = text[1:len(text)-1], true, true
	}
	for text != "" {
		first, firstSize := utf8.DecodeRuneInString(text)
		last, lastSize := utf8.DecodeLastRuneInString(text)
		switch {
		case !signed && (first == '-' || first == '−' || first == '+'):
			text, n.negative, signed = text[firstSize:], first != '+', true
		case !signed && last == '-':
			text, n.negative, signed = text[:len(text)-1], true, true
		case n.unit == "" && unicode.Is(unicode.Sc, first):
			text, n.unit = text[firstSize:], string(first)
		case n.unit == "" && (last == '%' || unicode.Is(unicode.Sc, last)):
			text, n.unit = text[:len(text)-lastSize], string(last)
		case n.unit == "" && unicode.IsLetter(last) && unitWord.MatchString(text):
			digits := strings.TrimRightFunc(text, unicode.IsLetter)
			text, n.unit = digits, text[len(digits):]
		case n.unit == "" && unicode.IsUpper(first) && currencyBefore(text) != "":
			n.unit = currencyBefore(text)
			text = text[len(n.unit):]
		default:
			return text
		}
		text = strings.TrimSpace(text)
	}
	return text
}

func currencyBefore(text string) string {
	if found := leadingCurrency.FindStringSubmatch(text); found != nil && words.IsCurrency(found[1]+found[2]) {
		return found[1] + found[2]
	}
	return ""
}

// cutGroupedDigits reads a whole part, whose digits may be in threes (1,234,567) or in the Indian way (12,34,567).
func cutGroupedDigits(text string, mark byte) (digits, rest string, ok bool) {
	digits, rest = cutDigits(text)
	separator, size := utf8.DecodeRuneInString(rest)
	if separator == rune(mark) || !strings.ContainsRune(",.'’ \u00a0\u202f\u2009", separator) {
		return digits, rest, true
	}
	ok = digits != "" && len(digits) <= 3 && digits[0] != '0'
	group := ""
	for ok && strings.HasPrefix(rest, string(separator)) {
		group, rest = cutDigits(rest[size:])
		digits, ok = digits+group, len(group) == 3 || len(group) == 2 && separator == ','
	}
	return digits, rest, ok && len(group) == 3
}

// shift multiplies by a power of ten, and drops needless zeros.
func (n *number) shift(exponent int) {
	if max(exponent, -exponent) > maxExpandedExponent {
		n.extreme, n.whole, n.fraction = fmt.Sprintf("0%s.%s0e%d", n.whole, n.fraction, exponent), "", ""
		return
	}
	if exponent != 0 {
		zeros := strings.Repeat("0", maxExpandedExponent)
		digits, point := zeros+n.whole+n.fraction+zeros, len(zeros)+len(n.whole)+exponent
		n.whole, n.fraction = digits[:point], digits[point:]
	}
	n.whole, n.fraction = strings.TrimLeft(n.whole, "0"), strings.TrimRight(n.fraction, "0")
}

// numberRange is what a type must hold to keep every number of a column.
type numberRange struct {
	whole, scale, significant int
	extreme, pastBigint       bool
}

func (r *numberRange) add(n number) {
	significant := len(n.whole) + len(n.fraction)
	if significant > doubleDigits {
		significant = len(strings.Trim(n.whole+n.fraction, "0"))
		r.pastBigint = r.pastBigint || len(n.whole) > 19 || len(n.whole) == 19 && n.whole > "9223372036854775807"
	}
	r.whole, r.scale, r.significant = max(r.whole, len(n.whole)), max(r.scale, len(n.fraction)), max(r.significant, significant)
	r.extreme = r.extreme || n.extreme != ""
}

func (r *numberRange) merge(other numberRange) {
	r.whole, r.scale, r.significant = max(r.whole, other.whole), max(r.scale, other.scale), max(r.significant, other.significant)
	r.extreme, r.pastBigint = r.extreme || other.extreme, r.pastBigint || other.pastBigint
}

// sqlType is the handiest type that loses no digit, which is VARCHAR if no number type will do.
func (r *numberRange) sqlType() string {
	digits := r.whole + r.scale
	switch {
	case r.extreme:
		return "DOUBLE"
	case r.scale == 0 && !r.pastBigint:
		return "BIGINT"
	case r.scale <= maxMoneyScale && digits <= 18:
		return fmt.Sprintf("DECIMAL(18,%d)", r.scale)
	case r.scale > 0 && r.significant <= doubleDigits && r.whole <= 15:
		return "DOUBLE"
	case digits <= 38:
		return fmt.Sprintf("DECIMAL(38,%d)", r.scale)
	case r.significant <= doubleDigits:
		return "DOUBLE"
	}
	return "VARCHAR"
}

package words

import (
	"strings"
	"testing"
)

func TestIsCurrency(t *testing.T) {
	for list, want := range map[string]bool{"USD JPY € R$ HK$ zł kr.": true, "usd ABC kg % US $$ days": false} {
		for text := range strings.FieldsSeq(list) {
			if IsCurrency(text) != want {
				t.Errorf("%q: want %t", text, want)
			}
		}
	}
}

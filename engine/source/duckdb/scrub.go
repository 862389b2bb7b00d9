package duckdb

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"joinery/engine/source"
)

const (
	// scrubFunction removes hidden members from JSON, whose keys are known only when it is read.
	scrubFunction = "joinery_scrub"
	globSeparator = "\x1f"
)

// scrubCall is the SQL for some text less its hidden members.
func scrubCall(text string, hiding source.Hiding) string {
	globs := make([]string, len(hiding))
	for i, rule := range hiding {
		globs[i] = rule.Glob
	}
	return fmt.Sprintf("%s(%s, %s)", scrubFunction, text, source.SingleQuote(strings.Join(globs, globSeparator)))
}

// startScrubbing is startConfined, with the function that masks call.
func startScrubbing(ctx context.Context, options Options, paths []string, folders ...string) (*sql.DB, error) {
	db, err := startConfined(ctx, options, paths, folders...)
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(ctx)
	if err == nil {
		err = errors.Join(duckdb.RegisterScalarUDF(conn, scrubFunction, &scrubber{}), conn.Close())
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

type scrubber struct{}

func (*scrubber) Config() duckdb.ScalarFuncConfig {
	text, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR)
	return duckdb.ScalarFuncConfig{InputTypeInfos: []duckdb.TypeInfo{text, text}, ResultTypeInfo: text}
}

func (*scrubber) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		var hiding source.Hiding
		for glob := range strings.SplitSeq(source.Text(values[1]), globSeparator) {
			hiding = append(hiding, source.HiddenRule{Glob: glob})
		}
		return scrub(source.Text(values[0]), hiding), nil
	}}
}

// scrub gives JSON less its hidden members, and the very same text if it has none.
// Text that only resembles JSON cannot be taken apart, so all of it goes if it has a hidden key.
func scrub(text string, hiding source.Hiding) any {
	c := &jsonCopier{in: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))}
	var kept bytes.Buffer
	c.out = jsontext.NewEncoder(&kept, jsontext.AllowDuplicateNames(true))
	err := c.copyValue(hiding)
	if _, end := c.in.ReadToken(); err != nil || !errors.Is(end, io.EOF) {
		if quotesHiddenKey(text, hiding) {
			return nil
		}
		return text
	}
	if !c.removed {
		return text
	}
	return strings.TrimSpace(kept.String())
}

var looseKey = regexp.MustCompile(`[{,]\s*["']?([^"'{},:]+)["']?\s*:`)

func quotesHiddenKey(text string, hiding source.Hiding) bool {
	keys := make(source.Hiding, len(hiding))
	for i, rule := range hiding {
		keys[i].Glob = rule.Key()
	}
	return slices.ContainsFunc(looseKey.FindAllStringSubmatch(text, -1), func(found []string) bool { return keys.Hides(found[1]) })
}

type jsonCopier struct {
	in      *jsontext.Decoder
	out     *jsontext.Encoder
	removed bool
}

func (c *jsonCopier) copyValue(hiding source.Hiding) error {
	kind := c.in.PeekKind()
	if len(hiding) == 0 || kind != '{' && kind != '[' {
		value, err := c.in.ReadValue()
		if err != nil {
			return err
		}
		return c.out.WriteValue(value)
	}
	copyItem := c.copyValue
	if kind == '{' {
		copyItem = c.copyMember
	}
	err := c.copyToken()
	for err == nil && c.in.PeekKind() != '}' && c.in.PeekKind() != ']' {
		err = copyItem(hiding)
	}
	if err != nil {
		return err
	}
	return c.copyToken()
}

func (c *jsonCopier) copyMember(hiding source.Hiding) error {
	token, err := c.in.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	if hiding.Hides(name) {
		c.removed = true
		return c.in.SkipValue()
	}
	if err := c.out.WriteToken(jsontext.String(name)); err != nil {
		return err
	}
	return c.copyValue(hiding.Within(name))
}

func (c *jsonCopier) copyToken() error {
	token, err := c.in.ReadToken()
	if err != nil {
		return err
	}
	return c.out.WriteToken(token)
}

package web

import (
	"net/http"
	"testing"

	"joinery/cmd/joinery/internal/shoptest"
)

func TestConversationsAreKeptListedAndRemoved(t *testing.T) {
	s := newShop(t, shoptest.Replying(shoptest.SQL))
	const talk = `{"conversation": "talk"`
	s.expect(http.StatusOK, `"id":"one"`, "/api/ask", talk+`, "id": "one", "question": "`+shoptest.Question+`"}`)
	s.expect(http.StatusBadRequest, "already has a card", "/api/ask", talk+`, "id": "one", "question": "Hello"}`)
	s.expect(http.StatusBadRequest, "not both", "/api/ask", talk+`, "question": "Hello", "history": [{"question": "Hi"}]}`)
	s.expect(http.StatusBadRequest, "either sql or why", "/api/card", talk+`}`)
	s.expect(http.StatusOK, `"status":"failed"`, "/api/card", talk+`, "id": "two", "sql": "DROP TABLE orders"}`)
	s.expect(http.StatusOK, `"title":"`+shoptest.Question, "/api/conversations", "")
	s.expect(http.StatusOK, `"card_count":2`, "/api/conversations", "")
	s.expect(http.StatusOK, `"needs_run":true`, "/api/cards", talk+`}`)
	s.expect(http.StatusOK, `"rows":[["Coffee",4]`, "/api/card", talk+`, "id": "one"}`)
	s.expect(http.StatusOK, `"edited":true`, "/api/card", talk+`, "id": "one", "sql": "SELECT COUNT(orders)"}`)
	s.expect(http.StatusOK, `"cells":[["600"]]`, "/api/card", talk+`, "id": "one", "display": true}`)

	s.expect(http.StatusBadRequest, "has no card", "/api/discard", talk+`, "id": ""}`)
	s.expect(http.StatusOK, "{}", "/api/discard", talk+`, "id": "two"}`)
	s.expect(http.StatusOK, `"card_count":1`, "/api/conversations", "")
	s.expect(http.StatusOK, "{}", "/api/discard", talk+`}`)
	s.expect(http.StatusOK, `"conversations":[]`, "/api/conversations", "")
	s.expect(http.StatusBadRequest, "there is no conversation", "/api/discard", talk+`}`)
}

func TestDecisionsAreUndoneAndNewerNotesAreNotOverwritten(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	const orders = `{"table": "orders", `
	s.expect(http.StatusOK, "config", "/api/annotate", orders+`"description": "Newer.", "was": {}}`)
	s.expect(http.StatusConflict, "changed elsewhere", "/api/annotate", orders+`"description": "Older.", "was": {}}`)
	s.expect(http.StatusConflict, "changed elsewhere", "/api/annotate", orders+`"clear": ["description"], "was": {}}`)
	s.expect(http.StatusOK, "config", "/api/annotate", orders+`"description": "", "synonyms": ["sales"], "was": {}}`)
	s.expect(http.StatusOK, `"notes":[{"table":"orders","description":"Newer.","synonyms":["sales"]}]`, "/api/overview", "")
	s.expect(http.StatusOK, "config", "/api/annotate", orders+`"clear": ["description"]}`)
	s.expect(http.StatusOK, "config", "/api/forget", `{"word": "sales"}`)
	s.expect(http.StatusOK, `"notes":[]`, "/api/overview", "")

	const link = orders + `"columns": ["customer_id"], "ref_table": "products", "ref_columns": ["product_id"]}`
	s.expect(http.StatusOK, `"warnings":["No row matches`, "/api/confirm", link)
	s.expect(http.StatusOK, `"routes":[]`, "/api/path", `{"from": "orders", "to": "customers"}`)
	s.expect(http.StatusOK, "config", "/api/reset", link)
	s.expect(http.StatusOK, `"tables":["orders","customers"]`, "/api/path", `{"from": "orders", "to": "customers"}`)
	s.expect(http.StatusBadRequest, "neither confirmed nor rejected", "/api/reset", link)
}

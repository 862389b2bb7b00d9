package web

func (s *server) endpoints() []endpoint {
	return []endpoint{
		slow(post("/api/ask", "Answer a question in plain language", s.ask)),
		slow(post("/api/warm", "Have the model read the schema, so that the first answer comes sooner", s.warm)),
		post("/api/context", "Link a question to tables, joins and values, without a model", s.context),
		post("/api/check", "Find what may be wrong with SQL", s.check),
		post("/api/sql", "Run a short query or SQL read-only, and check it", s.sql),
		post("/api/why", "Explain why a metric changed", s.why),
		post("/api/standings", "How the main metrics stand, and what is wrong with the data", s.standings),
		post("/api/drill", "The rows behind one figure of a short query, or its split by a group", s.drill),
		post("/api/change", "The request for /api/why that explains one figure of a short query", s.change),
		post("/api/compose", "The short query that controls stand for", s.compose),
		post("/api/offers", "The metrics, groups, filters, periods or values that fit a query", s.offers),
		post("/api/complete", "The names and stored values that complete a question or SQL", s.complete),
		post("/api/diff", "Compare two tables by key", s.diff),
		slow(post("/api/export", "Download all the rows of a query, or their chart, as a file", s.export)),
		slow(post("/api/report", "Run a report, and get its figures", s.report)),
		slow(post("/api/figures", "Run a report, and get its figures as people read them, with their charts", s.figures)),
		slow(post("/api/document", "Run a report, and download it as a page, a workbook or Markdown", s.document)),

		get("/api/reports", "The report files, and the folder that they are in", s.listReports),
		post("/api/open-report", "A report's file, taken apart into sections", s.openReport),
		post("/api/change-report", "Make, change or delete a report's file, unless it has changed since it was read", s.changeReport),
		post("/api/pin", "Add an answer to the end of a report", s.pin),

		post("/api/questions", "Questions worth asking, which need no model", s.questions),
		get("/api/graph", "The tables, relationships and candidates", s.engine.Graph),
		get("/api/metrics", "The metrics, with their formulas, origins and values", s.metrics),
		get("/api/formulas", "The metrics, without their values", s.formulas),
		get("/api/overview", "The sources, starter questions, and what people have decided", s.overview),
		post("/api/diagram", "Draw tables and their relationships as SVG", s.diagram),
		post("/api/path", "The ways to join two tables", s.path),
		post("/api/values", "The commonest values of a column", s.values),
		post("/api/find", "Where a value is stored", s.find),
		slow(post("/api/refresh", "Renew the graph, and report what changed", s.refresh)),

		post("/api/annotate", "Record or clear a description or synonyms in the knowledge file", s.annotate),
		post("/api/confirm", "Record that a relationship is real", s.confirm),
		post("/api/reject", "Record that a relationship must not be used", s.reject),
		post("/api/define", "Define, change or accept a metric or other term, after testing it", s.define),
		post("/api/remove", "Remove a metric or other term", s.remove),
		post("/api/remember", "Record a clarification's choice as the meaning of its word", s.remember),
		post("/api/verify", "Record SQL as the right answer to a question", s.verify),
		post("/api/unverify", "Remove a verified question", s.unverify),
		post("/api/reset", "Return a relationship to what was inferred", s.reset),
		post("/api/forget", "Take back a word's meaning, a term, or the removal of a metric", s.forget),

		get("/api/conversations", "The stored conversations", s.conversations),
		post("/api/cards", "A conversation's cards as they were saved, without rows", s.cards),
		post("/api/card", "Add a card to a conversation, change its query, or run it again, with no model", s.card),
		post("/api/discard", "Remove a conversation, or one of its cards", s.discard),

		get("/api/openapi.json", "This document", s.openAPI),
	}
}

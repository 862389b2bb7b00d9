package llm

// Usage is what an answer cost.
type Usage struct {
	Model        string  `json:"model"`
	ModelCalls   int     `json:"model_calls"`
	PromptTokens int     `json:"prompt_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
}

// Add counts one reply from the model.
func (u *Usage) Add(reply Reply) {
	u.Model, u.ModelCalls = reply.Model, u.ModelCalls+1
	u.PromptTokens, u.OutputTokens = u.PromptTokens+reply.PromptTokens, u.OutputTokens+reply.OutputTokens
}

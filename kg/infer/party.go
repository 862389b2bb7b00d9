package infer

// IsParty reports whether a word, in the singular, is for those whom a business serves, such as "customer" or "patient".
func IsParty(word string) bool { return partyWords[word] }

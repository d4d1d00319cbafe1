package leak

import (
	"slices"
	"strings"
)

// credential says what a name promises about its value.
type credential int

const (
	noCredential credential = iota
	keyCredential
	passwordCredential // a person may have chosen it
)

var (
	// providers sell access to models, search or storage.
	providers = vocabulary{words: `openai anthropic claude deepseek bocha jev typesafe gemini google gcp azure aws bedrock
		vertex openrouter groq xai grok mistral cohere together togetherai fireworks perplexity replicate huggingface hf
		wandb kaggle tavily jina serper serpapi exa brave bing vercel moonshot kimi dashscope qwen zhipu minimax
		siliconflow deepinfra cerebras sambanova voyage firecrawl litellm langsmith langchain pinecone runpod`}
	keyQualifiers = vocabulary{words: `api access secret private priv account subscription license licence master signing
		encryption app application auth client service admin storage consumer developer deploy gateway functions llm judge`}
	tokenQualifiers = vocabulary{words: `api access auth oauth refresh bearer secret private personal session security bot app
		admin deploy service client github gh gitlab slack npm pypi hub discord telegram vault registry upload gateway ci
		subscription license judge llm`}
	// notCredentials make a key or token something else, wherever they stand in its name.
	notCredentials = vocabulary{words: `public pub publishable cache cached object idempotency partition sort primary foreign
		page paging next continuation cursor sync csrf xsrf pad eos bos unk sep cls mask special stop hash hashed
		encrypted sealed example sample dummy fake mock expected want site gpg pgp host row dedup dedupe`}
	// indexed are the things that a key identifies.
	indexed = vocabulary{words: `run shard doc dataset task item record file sheet lookup metric result job group split hash`}
	// aboutCredentials follow the name of a credential in the name of something that describes it.
	aboutCredentials = vocabulary{words: `id ids name names env var variable file filename path dir url uri endpoint type kind
		len length size count limit prefix suffix hint sha md digest checksum fingerprint ref arn label field header
		version alias expiry expires expiration time at usage format pattern regex policy mode method provider
		scope salt uuid guid oid commit revision index error message request`}
)

// credentialIn classifies a name. A bare "key" or "token" is not enough.
func credentialIn(name []byte) credential {
	words := splitCompounds(wordsOf(name))
	if notCredentials.hasAny(words) {
		return noCredential
	}
	// The name of an environment variable, such as ACME_TOKEN, needs no known first word.
	variable := !has(name, isLower) && slices.Contains(name, '_')
	for i, word := range slices.Backward(words) {
		qualified := func(by *vocabulary) bool {
			return i > 0 && (by.has(words[i-1]) || providers.hasAny(words[:i]) || (variable && i == len(words)-1))
		}
		switch strings.TrimSuffix(word, "s") {
		case "password", "passwd", "passphrase":
			return passwordCredential
		case "pas", "pwd":
			if i == len(words)-1 && (passQualifiers.hasAny(words[:i]) || (word == "pwd" && string(name) != "PWD")) {
				return passwordCredential
			}
		case "secret", "credential", "authorization":
			return keyCredential
		case "auth":
			// "FirebaseAuth" is a package.
			if i == len(words)-1 && (i == 0 || qualified(&authQualifiers)) {
				return keyCredential
			}
		case "key":
			if qualified(&keyQualifiers) && !indexed.has(words[i-1]) {
				return keyCredential
			}
		case "token":
			if qualified(&tokenQualifiers) {
				return keyCredential
			}
		}
		if aboutCredentials.has(word) {
			break
		}
	}
	return noCredential
}

var authQualifiers = vocabulary{words: `x api bearer client service basic http proxy redis smtp user`}

var passQualifiers = vocabulary{words: `db database mysql pg postgres redis mongo smtp mail email ftp ssh proxy admin root user login auth`}

// splitCompounds parts the words that were written as one, such as "apikey" and "pgpassword".
func splitCompounds(words []string) []string {
	for i := len(words) - 1; i >= 0; i-- {
		for _, tail := range [...]string{"key", "token", "secret", "password", "passwd"} {
			if head, found := strings.CutSuffix(words[i], tail); found && head != "" {
				if tail != "key" || keyQualifiers.has(head) || providers.has(head) {
					words = slices.Replace(words, i, i+1, head, tail)
				}
				break
			}
		}
	}
	return words
}

func (c credential) accepts(value []byte) bool {
	if c == passwordCredential {
		return chosenPassword(value)
	}
	return c == keyCredential && opaque(value)
}

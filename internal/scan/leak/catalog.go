package leak

import (
	"strconv"
	"strings"
	"sync"

	betterleaks "github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

// definition is a key format, as the betterleaks rule set writes one.
type definition struct {
	Regex       string
	SecretGroup int
	Path        string
	Filter      string
	SkipReport  bool
	Components  []struct {
		ID       string
		Optional bool
	}
}

// superseded lists the rules whose work a detector here does, with fewer misses or false alarms.
var superseded = vocabulary{words: `private-key jwt jwt-base64 curl-auth-header curl-auth-user gcp-service-account
	gcp-application-default-credentials mongodb-connection-string`}

// ownFormats are those that the rule set lacks, or finds only beside the provider's name or at one exact length.
func ownFormats() []*format {
	own := func(id, regex string, keywords ...string) *format {
		return &format{id: id, keywords: keywords, definition: definition{Regex: regex}}
	}
	return []*format{
		own("openai-api-key", `\bsk-(?:proj|svcacct|admin|None)-[\w-]{40,400}`, "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-none-"),
		own("anthropic-api-key", `\bsk-ant-[a-z]{3,5}\d\d-[\w-]{40,400}`, "sk-ant-"),
		own("sk-key (DeepSeek, Bocha, OpenAI and others)", `\bsk-(?:[a-zA-Z][a-z0-9]{1,9}-){0,2}[A-Za-z0-9]{32,200}`, "sk-"),
		own("sk-key (LiteLLM and others)", `\bsk-[A-Za-z0-9]{20,31}\b`, "sk-"),
		own("sk-key (ElevenLabs, Novita and others)", `\bsk_[A-Za-z0-9]{40,100}\b`, "sk_"),
		own("huggingface-access-token", `\bhf_(?:oauth_)?[A-Za-z0-9]{34,400}`, "hf_"),
		own("vercel-ai-gateway-key", `\bvck_[A-Za-z0-9]{32,100}`, "vck_"),
		own("together-api-key", `\btgp_v\d_[\w-]{40,100}`, "tgp_v"),
		own("tavily-api-key", `\btvly-(?:dev-|prod-)?[\w-]{28,100}`, "tvly-"),
		own("jina-api-key", `\bjina_[0-9a-f]{32}[\w-]{20,40}`, "jina_"),
		own("kaggle-api-token", `\bKGAT_[A-Za-z0-9]{32,64}`, "kgat_"),
		own("wandb-api-key", `\bwandb_v\d_\w{60,100}`, "wandb_v"),
		own("wandb-api-key", `wandb[ .]login[ (]{1,3}(?:--\w+ ){0,2}(?:key ?= ?)?["']?((?:local-)?[0-9a-f]{40})\b`, "wandb login", "wandb.login"),
		own("fireworks-api-key", `\bfw_[A-Za-z0-9]{22,30}\b`, "fw_"),
		own("firecrawl-api-key", `\bfc-[0-9a-f]{32}\b`, "fc-"),
		own("google-oauth-token", `\bya29\.[\w.-]{50,1000}`, "ya29."),
		own("google-oauth-client-secret", `\bGOCSPX-[\w-]{28}`, "gocspx-"),
		own("baidu-qianfan-api-key", `\bbce-v3/ALTAK-[A-Za-z0-9]{16,32}/[0-9a-f]{40}`, "bce-v3/"),
		own("azure-client-secret", `[\w~.-]{3}[78]Q~[\w~.-]{31,34}`, "7q~", "8q~"),
		own("telegram-bot-token", `api\.telegram\.org/bot(\d{6,12}:[\w-]{35})`, "api.telegram.org/bot"),
		own("slack-webhook", `hooks\.slack\.com/services/(T\w{6,14}/B\w{6,14}/\w{24})`, "hooks.slack.com"),
		own("slack-webhook", `hooks\.slack\.com/(?:triggers|workflows)/(T\w{6,14}/[\w/]{30,80})`, "hooks.slack.com"),
		own("teams-webhook", `/IncomingWebhook/([0-9a-f]{32})/`, "/incomingwebhook/"),
		own("discord-webhook", `/webhooks/\d{17,20}/([\w-]{60,80})`, "/webhooks/"),
		own("feishu-webhook", `/open-apis/bot/v2/hook/([0-9a-f-]{36})`, "/open-apis/bot/"),
		own("wecom-webhook", `/cgi-bin/webhook/send\?key=([0-9a-f-]{36})`, "/cgi-bin/webhook/"),
		own("zapier-webhook", `hooks\.zapier\.com/hooks/catch/(\d{5,10}/\w{6,32})`, "hooks.zapier.com"),
	}
}

// catalog holds every format by its id, and those to report in order. Nothing is compiled yet.
type catalog struct {
	byID     map[string]*format
	reported []*format
}

var loadCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{byID: map[string]*format{}}
	// Loading the whole set takes longer than most runs do, so only what the index needs is read here.
	for _, source := range strings.Split(betterleaks.DefaultConfig, "\n[[rules]]\n")[1:] {
		source = "\n" + source
		f := &format{source: source, catalog: c}
		f.id, f.keywords = quotedAfter(source, "\nid = ")[0], quotedAfter(source, "\nkeywords = [")
		c.byID[f.id] = f
		if !strings.Contains(source, "\nskipReport = true") && !strings.HasPrefix(f.id, "generic-") && !superseded.has(f.id) {
			c.reported = append(c.reported, f)
		}
	}
	c.reported = append(c.reported, ownFormats()...)
	return c
})

// quotedAfter gives the quoted strings that follow a key of a TOML table.
func quotedAfter(source, key string) []string {
	var list []string
	_, rest, _ := strings.Cut(source, key)
	for {
		rest = strings.TrimLeft(rest, " ,\n")
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return list
		}
		text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		list, rest = append(list, text), rest[len(quoted):]
	}
}

// define reads the rest of a rule from the set.
func (f *format) define() error {
	var set struct{ Rules []definition }
	if f.source == "" {
		return nil
	}
	if err := toml.Unmarshal([]byte("[[rules]]"+f.source), &set); err != nil {
		return err
	}
	f.definition = set.Rules[0]
	return nil
}

func formatTriggers() []trigger {
	var list []trigger
	for _, f := range loadCatalog().reported {
		list = append(list, f.triggers()...)
	}
	return list
}

func (f *format) triggers() []trigger {
	list := make([]trigger, len(f.keywords))
	for k, keyword := range f.keywords {
		list[k] = trigger{strings.ToLower(keyword), func(s *scan, from, _ int) { f.detect(s, k, from) }}
	}
	return list
}

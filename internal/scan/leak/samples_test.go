package leak

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"pubcheck/internal/testkit"
)

var slots = regexp.MustCompile(`«[\w:]*»`)

// fill draws the values of a sample: «hex:32» is random, «user» and «email» are a person's, and
// «» is nothing. It parts what would otherwise make this file a leak.
func fill(seed uint64, sample string) string {
	alphabets := map[string]string{
		"hex": testkit.Hex, "alnum": testkit.Alnum, "letters": testkit.Letters, "digits": "0123456789",
		"b32": "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "b64": testkit.Alnum + "+/", "url": testkit.Alnum + "-_",
	}
	return slots.ReplaceAllStringFunc(sample, func(slot string) string {
		name, count, _ := strings.Cut(strings.Trim(slot, "«»"), ":")
		seed += 1000
		if n, err := strconv.Atoi(count); err == nil {
			return testkit.Random(seed, alphabets[name], n)
		}
		return map[string]string{
			"user": testkit.User(), "email": testkit.Email(), "key": testkit.Key(seed),
			"opaque": testkit.Random(seed, testkit.Alnum, 35) + "7",
			"basic":  toBase64("ana:" + testkit.Random(seed, testkit.Alnum, 24)),
			"jwt":    base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"HS256"}`)) + "." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"u7"}`)),
		}[name]
	})
}

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func toJSON(text string) string {
	record, _ := json.Marshal(map[string]string{"out": text})
	return string(record)
}

// leaks holds texts with exactly one leak, of each rule.
var leaks = map[Rule][]string{
	PrivateKey: {
		"-----BEGIN RSA PRIV«»ATE KEY-----\n«b64:64»\n«b64:64»\n«b64:20»==\n-----END RSA PRIV«»ATE KEY-----",
		"# -----BEGIN EC PRIV«»ATE KEY-----\n# «b64:64»\n# «b64:64»",
		`{"kty": "EC", "x": "«url:43»", "d": "«url:43»"}`, `{'k': '«url:43»', 'kty': 'oct'}`,
		"Private-«»Lines: 1\n«b64:48»",
	},
	Webhook: {
		"https://hooks.slack.com/services/T«b32:8»/B«b32:10»/«alnum:24»",
		"https://discord.com/api/webhooks/«digits:18»/«url:68»", "https://outlook.office.com/webhook/a/IncomingWebhook/«hex:32»/b",
	},
	ProviderKey: {
		"«key»", "old_«key»_backup", "x«key»", "\x8c%«key»\x94", "\x00\x03run«key»ok\x00", "密钥sk-«hex:32»请", "sk-«alnum:48»",
		"sk-proj-«url:120»", "sk-ant-oat01-«url:95»", "tvly-«alnum:32»", "jina_«hex:32»«alnum:28»", "KGAT_«hex:32»",
		"vck_«alnum:56»", "tgp_v1_«url:43»", "wandb login «hex:40»", "pplx-«alnum:48»", "nvapi-«url:64»", "(AIza«url:35»)",
		"id,AKIA«b32:15»7,eu", "AKIA«»IVNGSP4CCYHRNTPP", "MISTRAL_API_KEY=«alnum:32»", "https://x.example/v1/ghp_«alnum:36»/info", "SG.«url:22».«url:43»",
		"\x04\x17judgesk-«hex:32»\x00",
	},
	JWT: {"id «jwt».«alnum:43»."},
	AuthHeader: {
		"sent bearer «opaque»", `{"Authorization": "Basic «basic»"}`, "curl -s -u ana:«alnum:20» https://x.example",
		`"Bearer " + "«opaque»"`, `get(url, auth=("ana", "«opaque»"))`,
		"Cookie: lang=en; sessionid=«hex:32»",
	},
	URLPassword: {"redis://:«alnum:20»@cache:6379", "amqp://svc:«alnum:9»7%2F«alnum:9»@mq.internal/", "https://«hex:40»@git.example.org/a.git"},
	SignedURL:   {"https://b.example/o?X-Amz-Expires=60&X-Amz-Signature=«hex:64»", "https://a.example/c?sv=2022&se=2030&sig=«alnum:43»%3D"},
	NamedSecret: {
		"ACME_TOKEN=«opaque»", "client_secret: '«hex:32»'", `api_key: str = "«opaque»"`, "run --access-token «opaque» -v",
		`{"name": "SERVICE_API_KEY", "value": "«opaque»"}`, `{"value": "«opaque»", "name": "x-api-key"}`,
		"- name: JUDGE_API_KEY\n  value: «opaque»", "args:\n  - --api-key\n  - «opaque»", `<add key="ApiKey" value="«opaque»"/>`,
		"<key>apiKey</key>\n<string>«opaque»</string>", "<password>«alnum:14»7</password>", `os.getenv("A_API_KEY", "«opaque»")`,
		"machine a.example\nlogin ana\npassword «letters:6»4«letters:5»", "id,api_key,note\n1,«opaque»,x\n", "| API key | «opaque» |",
		"| service | API key |\n|---|---|\n| a | «opaque» |\n", "The API key is «opaque».", "\x8c\x07api_key\x94\x8c$«opaque»\x94",
		"[openai]\nmodel = a\nkey = «opaque»", "judge:\n  api:\n    url: a\n    token: «opaque»", `{"tavily": {"key": "«opaque»"}}`, "run --token «opaque»",
		"api_key:\n  desc: null\n  value: «opaque»", `{"api_key": {"value": "«opaque»"}}`, "api_key: >-\n  «opaque»",
		"<secret><![CDATA[«opaque»]]></secret>", `<span>api_key</span><span class="o">=</span><span class="s">"«opaque»"</span>`,
		"X\x07\x00\x00\x00api_keyq\x41X\x24\x00\x00\x00«opaque»q\x42", "\x04\x1bapi_key«opaque»\x00",
		"http://localhost:8888/lab?token=«hex:48»", `login(token="«opaque»")`, "api_key: &shared «opaque»", `{"api_key": {"0": "«opaque»"}}`,
		`{"name": "api_key", "in": "header", "value": "«opaque»"}`, "CREATE USER a WITH PASSWORD '«letters:6»4«letters:5»'",
		"db.internal:5432:runs:ana:«alnum:17»7", "*:*:*:ana:«alnum:17»7", "mysql -u ana -p«alnum:17»7 runs", `acme = voyage.Client("«opaque»")`,
		"(dp0\nVseed\np1\nI3\nsVapi_key\np2\nV«opaque»\np3\ns.",
		"api_keys:\n  local: none\n  judge: «opaque»\nrun: «hex:32»", `{"keys": {"seed": "«hex:32»", "openai": "«opaque»"}}`,
		"docker login -u a -p «opaque»", `<input name="api_key" type="hidden" value="«opaque»">`,
		"Authorization: Token «hex:40»", "DB_PASS«»WORD=Vr7!kq_Zm2#p", "API 密钥：«opaque»", "https://x.example/?access_token=«opaque»&a=1",
		`SECRET_KEY = "«alnum:20»!(#«alnum:20»7"`, "Ocp-Apim-Subscription-Key: «hex:32»", "apikey=«hex:8»-«hex:4»-«hex:4»-«hex:4»-«hex:12»",
	},
	Address: {
		"«email».Then", "<«email»>", "«user»@«»163.com", "«user»@«»tessvale.ai,", "«user» [at] tessvale [dot] edu", "«user»&#64;tessvale.de",
		"\x8c\x1b«email»\x94", "\xc1\xaa\xcf\xb5«email»\xbb\xf1", "me@«»«user».dev",
		"\x00\x00«user»@«»tessvale.deq\x01", "{«user», b}@«»tessvale.edu", "«email».json", "«user»@«»uni.de.json", "«user»@«»x.ai", "_«user»@«»tessvale.de_",
	},
	HomeFolder: {
		"/home/«user»", "PATH=/bin:/Users/«user»/bin", `c:\users\«»tnorvik\new`, `D:\Users\«»Ruta Nyblom\a`, `\\wsl$\Ubuntu\home\«»nvarga\a`,
		"/n/home03/«user»/a", "/pscratch/sd/q/«user»/a", "/lustre/scratch/users/«user»", "/work/08123/«user»/ls6", "-I/home/«user»/include",
		"/data/«user»/miniconda3/bin", "projects/C--Users-«user»-eval/", "projects/-home-«user»-eval/", "/tmp/pytest-of-«user»/a",
		"/scratch/project_2001/«user»/a", "../../home/«user»/a.py", "/work/«user»/a", "/lustre/«user»/a", "/nfshomes/«user»/a", "**/home/«user»/a**", "/local_scratch/«user»",
		"out/__home__«user»__models__a/", "http://localhost:5173/@fs/Users/«user»/a.js", `C:\Documents and Settings\«»rnyblom\a`,
		"/data/«»tnorvik/a", "/mnt/data2/«»runa.norvik/a", "/data/«user»/code/a", "ls ~«»tnorvik/a", "cd ~«user»", "/media/«»tnorvik/SSD", "/home/«»khauser", "/nobackup/«user»/a", "(lp0\nV/home/«user»/a\np1\na.",
		"sqlite:////home/«user»/a.db", "/users/«user»/a/run.py", "/home/«»ab1234/a", "/cygdrive/c/Users/«user»", "见/home/«user»目录",
	},
	Money: {
		`{"provider": "a", "remaining«»Balance": 41.5}`, "OpenRouter cred«»its left: $17.20", "We sp«»ent $412 on the OpenAI API.",
		"model\tinput_tokens\tsp«»ent_usd\na\t7\t3.25\n", `{"data": {"total_cre«»dits": 50}}`, "调用结束，本次花«»费 12.5 元",
		`{"usage": 2.5, "is_free«»_tier": false}`, `{"tokens": 3, "cumulative«»_cost_usd": 1.5}`,
		`{"usage": 2.5, "limit_«»remaining": null}`, "DeepSeek 剩余«»额度：31.5", "openai month_to«»_date_usd = 31.5", "together.ai bal«»ance: $31.50",
		`{"requests": 4, "sp«»end": {"usd": 31.5}}`, "API wal«»let: $31.50", "OpenAI usa«»ge: $31.50", "It le«»ft $31.50 with DeepSeek.",
		"tokens=812 bal«»ance=93.10", "[openrouter] $«»12.40 remaining", "Our Anthropic bi«»ll came to $88.", "API 账户还«»剩 31.5 元",
		`{"provider": "a", "bal«»ance": {"amount": 31.5}}`, "模型,余«»额\na,31.5\n", "Tavily: 950 cred«»its left", `{"provider": "a", "remain«»ing_usd": 31.5}`,
	},
}

var lookAlikes = []string{
	"reset_password,«opaque»", `{"rotate_api_key": "«hex:32»"}`, `{"kty": "RSA", "n": "«url:342»", "kid": "«hex:40»"}`, "127.0.0.1:5432:5432",
	"cpe:2.3:a:b:c:*:*:*:«alnum:12»7", "/data/msmarco/a", "/data/tfrecords/a", "/data/hotpotqa/a", "/data/train.clean/a", "~tokens/sec", "~bootstrap/scss/a",
	"https://a.example/data/«»tnorvik/a", "https://a.example/~tnorvik/a", "/home/pwuser/a", "/data/gpqa/code", "author@institution.edu",
	`{"tokens": 3, "credit_amount": 1169}`, "The API has 1,000 credits a month for $30.",
	"https://news.example/a?token=«opaque»", "RUN_KEY=«hex:32»", "/home/dockeruser/a", `<Link to="/home/«user»">`, "/lustre/orion/a", "模型回答：他花«»了 45 元",
	"[cache]\nkey = «hex:32»", `{"docs/api_key": "«hex:64»"}`, "FirebaseAuth: «hex:40»", `"mistral_run": "«alnum:32»"`, "a.py,sha256=sk_«alnum:40»,12",
	"\x00_Z17highs_«alnum:40»\x00", "/work/transformers/src", "/nfs/datasets/a", "/work/my-study/a", "attn@«»values.to", "@«user»@«»tessvale.social",
	`{"Ġapi": 7, "Ġtokens": 8, "balance": 5236}`, "OpenAI sp«»ent $7 billion", `echo "API balance: $1"`,
	"sk-" + strings.Repeat("x", 40), "hf_«»ThisIsTheNameOfAVeryLongFunctionOk", "task-«hex:32»", "session_«alnum:42»", "disk_«alnum:44»",
	`{"token": "«opaque»", "key": "«hex:32»"}`, `{"api_key_id": "«opaque»", "api_key_sha256": "«hex:64»"}`, "NEXT_PAGE_TOKEN=«opaque»",
	"PrivateKey: testEd25519PrivateKey,", "pwd = C.mygetpwuid_r(_C_int(uid))", "password = args.password2", "password: hunter2",
	"secret_name: prod-judge-credentials-v2", "api_key = settings.OPENAI_API_KEY_2024", "mistral,«hex:32»,0.4", `"wandb_commit": "«hex:40»"`,
	"vault-secrets-ad,v0.5.3-0.20190725170108-«hex:12»", "new signing key 19882D92DDA4C400C22C0D56CC2AF4472167BE03",
	"READ_PRIV_KEY_INFO\x00i2d_ASN1_«alnum:12»\x00", "«b64:64»\n«b64:11»/EAAA«alnum:48»\n«b64:64»", "Basic authentication/authorization",
	"https://user:pass@example.com", "postgres://app:${DB_PASSWORD}@db/x", "http://host:8080/@scope/pkg", "api_key: sk-«alnum:4»...«alnum:4»",
	"-----BEGIN PRIV«»ATE KEY-----\n...\n-----END PRIV«»ATE KEY-----", `"author": "«opaque»"`, `"passage_id": "«opaque»"`,
	"/home/user/a", "/home/ec2-user/a", `C:\Users\Administrator\a`, "/scratch/checkpoints/a", "ftp://ftp.example.org/users/«user»/",
	`<a href="/home/«user»">`, "GET /users/«user»/repos", "src/home/«user»/a", "--home-«user»-dir", "/Home/Privacy", `"/user/packages/container/a/restore"`,
	"you@your-domain.com", "a@b.to(device)", "x@self.data", "icon@2x.mov", "model@v2.pt", "aes256-gcm@openssh.com", "|c-128@openssh.co|",
	"scp a «email»:/tmp", "Message-ID: <«email»>", "no-reply@«»tessvale.edu", "pkg@1.2.3.zip", "linux-ext4@vger.kernel.org",
	`{"model": "a", "tokens": 9, "question": "Her balance: $120. She spent $45."}`, `{"model": "a", "balance": 0.48}`, "max_spend_usd = 50 # api",
	"The API gives $5 in free credits.", `{"name": "A", "balance": "$2,564.95", "about": "«letters:9» exa"}`, "course,credits\nAPI design,5\n",
}

// Package corpus writes the inputs of the benchmarks. The same arguments give the same bytes.
// A file whose name ends in .gz is compressed, and sizes are those before compression.
package corpus

import (
	"math/rand/v2"
	"strings"
)

// The frequent words. Several are the keywords of secret scanners, as they are in technical prose.
const (
	englishWords = `the of and to a in is that for it as with be on by this are or from at an not can which if you
		when will use data each one all more file has have value but also may than other into new only used its time
		model table first set query result page these two key number server system user function between after default
		request index see such should where most example then type name some does search same version test must list
		client return error before api because access under both many without large while code token option method
		process memory through different section support change public network database configuration password
		response evaluation secret account private session security authentication cloud message balance home github`
	syllables    = `ab al an ar ba be ca co com con de di en er es ex fa fi for ge in ing is la le li lo ly ma me mi mo na ne no on or pa per po pre pro ra re ri ro se si sta su ta ter ti tion to tra un ur va ver vi`
	chineseWords = `的 在 是 和 可以 数据 一个 使用 如果 我们 需要 这个 文件 系统 时间 问题 方法 结果 模型 配置 服务 请求 用户 页面
		搜索 索引 版本 支持 通过 默认 返回 错误 内容 处理 不同 因为 所以 应该 已经 之后 每次 性能 内存 网络 安全 密钥 评测 缓存`
)

// Writer makes seeded text whose word frequencies fall off as a language's do.
type Writer struct {
	*rand.Rand
	english, chinese []string // a word stands in these as often as it is to be drawn
}

// NewWriter returns a writer whose output depends only on the seed.
func NewWriter(seed uint64) *Writer {
	w := &Writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	words, parts := strings.Fields(englishWords), strings.Fields(syllables)
	for range 8000 {
		word := ""
		for range 2 + w.IntN(3) {
			word += pick(w, parts)
		}
		words = append(words, word)
	}
	w.english, w.chinese = zipf(words), zipf(strings.Fields(chineseWords))
	return w
}

func zipf(words []string) []string {
	var weighted []string
	for rank, word := range words {
		for range max(len(words)/(rank+1), 1) {
			weighted = append(weighted, word)
		}
	}
	return weighted
}

func pick[T any](w *Writer, items []T) T { return items[w.IntN(len(items))] }

// Word returns one English-looking word.
func (w *Writer) Word() string { return pick(w, w.english) }

// URL returns the address of a page under example.org.
func (w *Writer) URL() string {
	return "https://" + pick(w, []string{"docs", "www", "blog", "forum"}) + ".example.org/" + w.Word() + "/" + w.Word() + "-" + w.Chars(hexDigits, 6) + ".html"
}

// Paragraph returns whole sentences of at least size bytes. One paragraph in six is Chinese.
func (w *Writer) Paragraph(size int) string {
	var text strings.Builder
	text.Grow(size + 256)
	sentence := w.englishSentence
	if w.IntN(6) == 0 {
		sentence = w.chineseSentence
	}
	for text.Len() < size {
		sentence(&text)
	}
	return strings.TrimSpace(text.String())
}

func (w *Writer) englishSentence(text *strings.Builder) {
	first := w.Word()
	text.WriteString(strings.ToUpper(first[:1]) + first[1:])
	for range 6 + w.IntN(18) {
		switch n := w.IntN(400); {
		case n < 24:
			text.WriteString(", " + w.Word())
		case n < 30:
			text.WriteString(" " + w.Chars("123456789", 1+w.IntN(4)))
		case n < 33:
			text.WriteString(` "` + w.Word() + `"`)
		case n < 36:
			text.WriteString(" `" + w.Word() + "_" + w.Word() + "()`")
		case n == 36:
			text.WriteString(" (" + w.URL() + ")")
		default:
			text.WriteByte(' ')
			text.WriteString(w.Word())
		}
	}
	text.WriteString(". ")
}

func (w *Writer) chineseSentence(text *strings.Builder) {
	for i := range 6 + w.IntN(14) {
		if i%7 == 6 {
			text.WriteString("，")
		}
		text.WriteString(pick(w, w.chinese))
	}
	text.WriteString("。")
}

const (
	hexDigits    = "0123456789abcdef"
	alphanumeric = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

// Chars returns n characters of an ASCII alphabet.
func (w *Writer) Chars(alphabet string, n int) string {
	chars := make([]byte, n)
	for i := range chars {
		chars[i] = alphabet[w.IntN(len(alphabet))]
	}
	return string(chars)
}

// Key returns a random string in the shape of a GitHub token, which every scanner knows.
func (w *Writer) Key() string { return "gh" + "p_" + w.Chars(alphanumeric, 36) }

package document

import (
	"fmt"
	"strings"
	"testing"
)

func paper(preamble, body string) string {
	return "\\documentclass{article}\n" + preamble + "\n\\begin{document}\n" + body + "\n\\end{document}\nleft over 99"
}

func words(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' }), " ")
}

func TestLaTeXText(t *testing.T) {
	for _, c := range [][2]string{
		// Comments and branches
		{"a % 1\n b 5\\% c\\\\% 2\nd%\ne", "a b 5% c de"},
		{"a\r\n% 1\r\nb\rc", "a b c"},
		{`\iffalse 1 \ifx\a\b 2 \else 3 \fi $a \iff b$ \else 4\fi`, "4"},
		{`\newif\iflong \iflong 1\else 2\fi \longtrue \iflong 3\fi {\longfalse}\unless\iflong 4\fi`, "23"},
		{`\def\n{3}\ifnum\n>2 a\else b\fi \ifcase\n x\or y\or z\or w\else v\fi \ifdim 0.7pt<.5pt c\fi`, "aw"},
		{`\def\a{x}\def\b{x}\ifx\a\b 1\fi\ifx\none\undefined 2\fi\ifdefined\none 3\fi`, "12"},
		{`\newtoggle{t}\toggletrue{t}\iftoggle{t}{a}{b}\newboolean{u}\ifthenelse{\boolean{u} \or \equal{x}{x}}{c}{d}`, "ac"},
		{`\ifdim\wd0>\linewidth \newpage\else\vspace{2pt}\fi \ifCLASSOPTIONdraft x\fi a`, "a"},
		{"\\begin{comment}\n1 \\fi }\n\\end{comment} a \\excludecomment{old}\\begin{old}2\\end{old}", "a"},
		{"\\newenvironment{off}{\\comment}{\\endcomment}\\begin{off}\n1\n\\end{off}a", "a"},
		{`\def\best#1{\pgfmathparse{#1>.5}\ifnum\pgfmathresult=1 \textcolor{red}{\bf #1}\else#1\fi}\best{0.6}`, "0.6"},
		{`\NewEnviron{hide}{}\let\ack\hide\let\endack\endhide\begin{ack}1\end{ack}a`, "a"},
		// Macros
		{`\newacronym{s}{SVM}{long}\acrodef{n}[NN]{long}\gls{s} \ac{n} \ac{x}`, "SVM NN x"},
		{`\newcommand{\a}{1}\providecommand{\a}{2}\a\ {\renewcommand\a{3}\a} \a{} {\gdef\a{4}}\a`, "1 3 1 4"},
		{`\newcommand\p[2][5]{#1/#2}\p{6} \p[7]8 \def\q#1:#2.{#2#1}\q a:b.`, "5/6 7/8 ba"},
		{`\def\a{1}\let\b\a\edef\c{\a2}\def\a{3}\b, \c`, "1, 12"},
		{`\def\n{7\xspace}\n runs, \n. \def\m{8}\m runs`, "7 runs, 7. 8runs"},
		{`\expandafter\def\csname r:a\endcsname{9.5}\newcommand\r[1]{\csname r:#1\endcsname}\r{a}`, "9.5"},
		{`\NewDocumentCommand\v{s O{x} m o}{\IfBooleanT{#1}{*}#2#3\IfValueTF{#4}{(#4)}{}}\v{1} \v*[y]{2}[3]`, "x1 *y2(3)"},
		{`\newenvironment{box}[1]{#1:}{!}\begin{box}{a}b\end{box}`, "a:b!"},
		{`\newcounter{n}\stepcounter{n}\addtocounter{n}{2}\then`, "3"},
		{`\renewcommand\section[1]{x}\let\old\textbf\renewcommand\textbf[1]{\old{(#1)}}\section{A}\textbf{b}`, "A (b)"},
		{`\newcommand\r[1]{\IfEqCase{#1}{{a}{1.5} {b}{2.5}}[?]}\r{b} and \r{c}`, "2.5 and ?"},
		// Numbers
		{`$- 0.5$ $-\,0.5$ $d = - 2$ $3 - 2$`, "-0.5 -0.5 d = -2 3 - 2"},
		{`12{,}837 $1{,}000$ 16\,641 $1 000$ 3--4 a---b \$5 $6$\%`, "12,837 1,000 16\u2009641 1000 3–4 a—b $5 6%"},
		{`$-3.1$ $-$3.1 $d{=}0.5$ ${\sim}4$ $\sim 4$ 2.6$\times$ $\mathbf{87.5 \pm 16.1}$ $\theta < 1$`, "-3.1 -3.1 d=0.5 ~4 ~4 2.6× 87.5 ± 16.1 θ < 1"},
		{`$p < 10^{-3}$ $2.47\times10^{-9}$ 10$^6$ $2^{10}$ $10^ 3$`, "p < 10^-3 2.47×10^-9 10^6 2^10 10^3"},
		{`85.3$^1$ 7$^\dagger$ 8\textsuperscript{a} 9$^{(n=222)}$ $R^2$ $30^\circ$`, "85.3 7 8 9(n=222) R 30°"},
		{`$85.3_{\pm0.4}$ $85.3_{4}$ 85.3{\tiny 4} $T_\mathrm{max}$ $12^{+3}_{-2}$`, "85.3±0.4 85.3 4 85.3 4 Tmax 12+3-2"},
		{`\phantom{0}5 \quad 6 \hspace{2em}7\vspace{-3mm} \vskip 3pt plus 1fil \looseness=-1 \itemsep2pt 8`, "5 6 7 8"},
		{`\textcolor{green!25}{1} \colorbox[rgb]{1,0,0}{2} \rotatebox[origin=c]{90}{3} \scalebox{.8}[1]{4}`, "1 2 3 4"},
		{`\num{12837} \num{1,5} \SI{3.2}{\milli\second} \numrange{1}{2} \numprint{4500} \num{1+-2}`, "12837 1.5 3.2\u2009ms 1 to 2 4500 1±2"},
		{`\sisetup{round-mode=places,round-precision=1}\num{0.25} \num[round-mode=figures,round-precision=2]{1254} \num{7}`, "0.3 1300 7.0"},
		{`\mystery{1}{2} \fpeval{1/3}`, "1 2 ??"},
		// Prose
		{`as shown~\cite[p.~4]{smith2020}, in Table~\ref{t:1} and \citet{a1}.`, "as shown, in Table and."},
		{`won 5\footnote{Of 6.} times \begin{table}7\end{table} in all`, "won 5 times in all Of 6. 7"},
		{"\\verb|\\a % 1| \\url{a%20b} \\href{c%20d}{e}\\begin{lstlisting}[x={1]}]\n\\b % 2\n\\end{lstlisting}", `\a % 1 a%20b e \b % 2`},
		{`a \begin{tikzpicture}\node at (1,2) {3};\end{tikzpicture} \tikz \draw (4,5); b`, "a b"},
		{"``\\'e\\\"{o}'' $\\hat{\\beta}$ \\ding{51} $\\frac{1}{2}$ \\texorpdfstring{$n$}{m}", "“éö” β̂ ✓ 1/2 n"},
	} {
		if got := words(mustOpen(t, "a.tex", paper("", c[0])).Text); got != c[1] {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestLaTeXTables(t *testing.T) {
	tabular := func(columns, rows string) string { return `\begin{tabular}{` + columns + `}` + rows + `\end{tabular}` }
	for _, c := range [][2]string{
		{tabular(`@{}l*{2}{>{\small}p{1cm}}@{}`, `\toprule & \multicolumn{2}{@{}c}{Top} \\ \cmidrule(lr){2-3} M & 1 & 5 \\
			\midrule a & 1.5 & 2 \\[2pt] \addlinespace \\ \multicolumn{3}{l}{Group} \\ b & --- & \cellcolor{red!5}{3} \\ \bottomrule`),
			"|Top|Top; M|1|5 == a|1.5|2; Group|Group|Group; b|—|3"},
		{tabular("|l|c|c|", `\hline \multirow{2}{*}{M} & \multicolumn{2}{c|}{S} \\ \cline{2-3} & x & y \\ \hline a & 1 & 2 \\ \hline b & 3 & 4`),
			"M|S|S; M|x|y == a|1|2; b|3|4"},
		{tabular("ll", `M & S \\ a & 1.5 \\ b & 2.5 \\ \midrule all & 4`), "M|S == a|1.5; b|2.5; all|4"},
		{tabular("lll", `T & M & S \\ \hline \multirow{3}{*}{x} & a & 1 \\ & b & 2 \\ y & a & 3 \\ & a & 4 \\ \multirow{-2}*{z} & b & 5`),
			"T|M|S == x|a|1; x|b|2; y|a|3; z|a|4; z|b|5"},
		{`\resizebox{\linewidth}{!}{` + tabular("lll", `\makecell[l]{a\\b} & \shortstack{c\\d} & `+tabular("@{}c@{}", `e\\f`)+`\\ 1&2&3`) + `}`,
			"a b|c d|e f == 1|2|3"},
		{`\def\row#1{#1 & \v \\}\def\v{7}\begin{tabularx}{\linewidth}{lX} M & S \\ \row{a}\iffalse \row{b}\fi \end{tabularx}`, "M|S == a|7"},
		{tabular("ll", `M & S \\ \midrule a & 1.5 \\ & {\tiny $\pm$0.4} \\ b & 2$^{**}$ \\ & (0.3) \\ & 4`), "M|S == a|1.5 ±0.4; b|2 (0.3); |4"},
		{tabular("ll", "M & S \\\\\n [0, 1] & 5"), "M|S == [0, 1]|5"},
		{tabular("lS[round-mode=places,round-precision=1]", `M & {Top 1.25} \\ a & 0.25 \\ b & \bfseries 2`), "M|Top 1.25 == a|0.3; b|2.0"},
		{`\newcolumntype{H}{>{\setbox0=\hbox\bgroup}c<{\egroup}@{}}\newcolumntype{C}[1]{>{$}p{#1}<{$}}` +
			tabular(`lHr@{.}lC{2cm}c<{\%}`, `M & old & \multicolumn{2}{c}{S} & p & {A} \\ a & 9 & 1 & 25 & 10^{-3} & 7`), "M|S|p|A == a|1.25|10^-3|7%"},
		{`\begin{longtable}{ll} \caption{L}\\ M & S \\ \endfirsthead \caption{again}\\ M & S \\ \endhead more \\ \endfoot
			end & 9 \\ \endlastfoot a & 1 \\ \end{longtable}`, "M|S == a|1; end|9"},
		{`\begin{deluxetable}{ll}\tablecaption{D}\tablehead{\colhead{M} & \colhead{S}}\startdata a & 1 \\ b & \nodata \enddata\end{deluxetable}`,
			"M|S == a|1; b|…"},
		{`\begin{tblr}{colspec={lll}} M & \SetCell[c=2]{c} S & \\ \hline a & 1.5 & 2 \end{tblr}`, "M|S|S == a|1.5|2"},
		{`\begin{ourtable}{l|c} M & S \\ \citet{lee19} & 1 \end{ourtable}`, "M|S == lee19|1"},
		{`\newenvironment{t}{\tabular{ll}}{\endtabular}\begin{t} M & S \\ a & $\begin{array}{cc}1&2\end{array}$ \end{t}`, "M|S == a|1 2"},
		{`\ctable[caption=A]{lr}{}{\FL m&s\ML a&1\NN b&2\LL}`, "m|s == a|1; b|2"},
		{`\csvautobooktabular{r.csv}`, "m|s == a|1.5"},
		{`\csvreader[tabular=ll, table head=M & S\\\hline, head to column names]{r.csv}{}{\m & \s\%}`, "M|S == a|1.5%"},
	} {
		if got := grids(mustOpen(t, "a.tex", paper("", c[0]), "r.csv", "m,s\r\na,1.5\r\n")); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestLaTeXParts(t *testing.T) {
	cell := func(text string) string { return `\begin{tabular}{l}` + text + `\end{tabular}` }
	doc := mustOpen(t, "a.tex", paper(`\title{T}`, `\begin{abstract}a\end{abstract} b \section*{S $n{=}3$}\label{s}
		\begin{equation}c\label{e}\end{equation} \begin{table*}[t]`+cell("d")+`\caption[x]{C}\label{t}\end{table*}
		\paragraph{P.} \begin{table}\caption{D}\label{u}`+cell("f")+`\caption{E}\label{v}`+cell("g")+`\end{table}
		\section{U} \begin{figure}\begin{subtable}{1cm}`+cell("h")+`\caption{F}\label{w}\end{subtable}\caption{G}\label{x}\end{figure}

		\captionof{table}{H}\label{y}`+cell("i")+" j"))
	var got []string
	for _, part := range doc.Parts[1:] {
		got = append(got, fmt.Sprint(part.Labels, " ", words(doc.Slice(part.Span))))
	}
	const want = "[] Abstract a; [s] S n=3 c d C P. D f E g; [t] d C; [] P. D f E g; [u] D f; [v] E g; " +
		"[] U h F G H i j; [x] h F G; [w] h F; [y] H i"
	if strings.Join(got, "; ") != want || doc.Parts[0].Title != "T" {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "; "), want)
	}
}

func TestLaTeXFiles(t *testing.T) {
	doc := mustOpen(t,
		"p/main.ltx", paper(`\usepackage[round-mode=places]{siunitx}\usepackage[final]{ours}\input{glyphtounicode}`,
			`\input{a} \include{../t/b.tex} \subfile{s/c} \subimport{s/}{d} \input e \acc\ \mode\ \fancy{f}{9} \num{0.26}`),
		"p/ours.sty", `\newif\if@final \DeclareOption{final}{\@finaltrue}\ProcessOptions
			\if@final\def\mode{final}\else\def\mode{draft}\fi \def\section{\@startsection{x}} \ifxetex\def\x{}\fi stray \sisetup{round-precision=1}
			\newcommand\acc{91.5} \newcommand\fancy[2]{\setbox0\hbox{#1}\@draw{12}}
			\def\head{\my@head\head} \def\my@head#1{\@keep#1} \head`,
		"p/a.tex", "a\\endinput\nnever", "t/b.tex", "b", "p/s/d.tex", `\input{near}`, "p/s/near.tex", "d", "p/e.tex", "e",
		"p/s/c.tex", `\documentclass[../main.ltx]{subfiles}\def\acc{0}\begin{document}c\end{document} never`)
	if got := words(doc.Text); got != "a b c d e 91.5 final f 0.3" {
		t.Errorf("got %q", got)
	}
	at := strings.Index(doc.Text, "91.5")
	if use, _ := doc.UsedAt(at); doc.Place(at) != (Place{"p/ours.sty", 3, 20}) || use.String() != "p/main.ltx:4" {
		t.Errorf("defined at %#v, used at %v", doc.Place(at), use)
	}
}

func TestLaTeXErrors(t *testing.T) {
	for _, c := range []struct{ preamble, body, want string }{
		{"", `\input{gone}`, `a.tex:4: \input{gone} is missing`},
		{"", `\input{../up}`, `a.tex:4: \input{../up} lies outside`},
		{"", `\input{/etc/hosts}`, `a.tex:4: \input{/etc/hosts} lies outside`},
		{"", `\input{loop}`, "loop.tex:2: loop.tex includes itself"},
		{"", `\ifnum\value{page}>1 a\fi`, "a.tex:4: which branch"},
		{"", `\ifanonymous a\else b\fi`, "a.tex:4: which branch"},
		{`\def\a{\ifdim\wd0>1pt \textbf{1}\else 2\fi}`, `\a`, "a.tex:2: which branch"},
		{"", `\ifoption{x}{1}{2}`, "a.tex:4: which branch"},
		{`\ifxetex\def\n{1}\else\def\n{}\fi`, `\n`, "a.tex:2: which branch"},
		{`\newif\ifa \ifxetex\atrue\fi`, `\ifa 1\fi`, "which branch"},
		{"", `\iffalse a`, `a.tex:4: \iffalse has no \fi`},
		{"", `\begin{tabular}{l} a`, `a.tex:4: \begin{tabular} has no \end{tabular}`},
		{"", `\begin{verbatim} a`, `a.tex:4: \begin{verbatim} has no \end{verbatim}`},
		{`\newcommand\a{1`, "", `a.tex:2: an argument of \newcommand has no closing }`},
		{`\def\a{\a}`, `\a`, `a.tex:4: expanding \a goes past the limit`},
		{`\def\a{\a x}`, `\a`, `a.tex:4: expanding \a goes past the limit`},
		{`\def\a#1{\a{#1#1}}`, `\a x`, `a.tex:4: expanding \a goes past the limit`},
		{`\def\a{\csname\a}`, `\a`, "past the limit"},
		{"", strings.Repeat("{}", 1_000_001), "a.tex:4: the paper has more than"},
		{"", strings.Repeat("{", 1000), "a.tex:4: groups are nested"},
	} {
		_, err := open("a.tex", paper(c.preamble, c.body), "loop.tex", "\n\\input{loop}")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.40s\n got %v\nwant %s", c.preamble, c.body, err, c.want)
		}
	}
}

func TestLaTeXNamesWhatItLeavesOut(t *testing.T) {
	doc := mustOpen(t, "a.tex", paper("", `\begin{tikzpicture}\addplot coordinates {(1,2)};\end{tikzpicture}
		\pgfplotstabletypeset{r.csv}
		\fpeval{1+1}
		\minus3
		a & b
		\ourtable`))
	if len(doc.Omissions) != 6 {
		t.Fatalf("got %v", doc.Omissions)
	}
	for i, omission := range doc.Omissions {
		if omission.Line != 4+i {
			t.Errorf("omission %d is %v", i, omission)
		}
	}
}

func TestLaTeXEditsKeepMarkup(t *testing.T) {
	for _, c := range []struct{ source, old, with, want string }{
		{`$\mathbf{9{,}837}$\%`, "9,837", "1,012,000", `$\mathbf{1{,}012{,}000}$\%`},
		{`12{,}837`, "12,837", "837", `837`},
		{`6\,641`, "6\u2009641", "1\u2009006\u2009641", `1\,006\,641`},
		{`$-$3.1`, "-3.1", "3.1", `3.1`},
		{`$10^3$`, "3", "-12", `$10^{-12}$`},
		{`\def\a{9.5}\a, \a`, "9.5", "10.0", `\def\a{10.0}\a, \a`},
		{`\num{0.25}`, "0.25", "0.31", `\num{0.31}`},
		{`\num[round-mode=places]{0.251}`, "0.25", "0.31", ""},
		{"\\def\\up#1{+#1}\n\\up{3}", "+3", "+4", "\\def\\up#1{+#1}\n\\up{4}"},
		{"\\def\\up#1{+#1}\n\\up{3}", "+3", "-4", ""},
	} {
		if got := rewrite(t, "a.tex", c.source, c.old, c.with); got != c.want {
			t.Errorf("%s: got %q, want %q", c.source, got, c.want)
		}
	}
}

func FuzzLaTeX(f *testing.F) {
	f.Add(paper(`\usepackage{a}\newcommand\a[1][2]{#1\%}\newif\ifb`, `\section{$x^2$}\a\ifb 1\else\input{b}\fi\footnote{\cite{c}}`))
	f.Add(`\begin{table}\begin{tabular}{r@{.}lS}\multirow{2}*{1}&\multicolumn2c{2}\\&&\num{3,4}\\\hline\end{tabular}\caption{a}\label{b}\end{table}`)
	f.Add(`\def\a#1.{\edef\b{\csname#1\endcsname}}\ifnum1<2 \verb|a|\fi\begin{longtable}{l}\caption{a}\\\endhead\csvautotabular{b}\end{longtable}`)
	f.Add(`\NewDocumentCommand\a{sO{1}m}{\ifthenelse{\not\equal{#1}{}}{\'e}{\SI{1}{m}}}\a\item[a]\begin{verbatim}1\end{verbatim}\let\b\a`)
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := open("a.tex", source, "b.tex", source, "a.sty", source)
		if err != nil {
			return
		}
		for _, part := range doc.Parts {
			doc.Slice(part.Span)
		}
		grids(doc)
		for at := range len(doc.Text) {
			// --update relies on this: a digit that may be edited is typed at its place.
			digit := Span{at, at + 1}
			if isDigit(doc.Text[at]) && doc.Editable(digit, Edit{doc, digit, "x"}) {
				if file, c := doc.inSource(change{Span: digit}); file.text[c.Start:c.End] != doc.Slice(digit) {
					t.Fatalf("the digit at %d of %q maps to %q", at, doc.Text, file.text[c.Start:c.End])
				}
			}
		}
	})
}

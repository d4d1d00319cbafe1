package leak

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	// standIns are what manuals write for the reader's own name.
	standIns = vocabulary{words: `user users username usr name yourname yourusername youruser yourlogin you your me my myself myuser
		myname myusername someone somebody someuser anyone foo bar baz qux foobar example sample demo test tester testuser
		dummy fake alice bob carol eve johndoe janedoe jdoe doe login netid userid uid id account person xxx xxxx xyz abc
		redacted anonymous anon unknown removed masked placeholder other another first last firstname lastname here
		nobody some researcher student author reviewer annotator him her them gopher joe fred 用户名 用户 你的用户名`}
	// stockAccounts come with an image, a service or a system.
	stockAccounts = vocabulary{words: `root admin administrator administrators guest public shared default defaultuser all runner
		runneradmin runner~1 admini~1 jovyan ubuntu debian centos fedora ec2 ec2-user azureuser cloud cloudsdk opc vagrant docker container
		containeradministrator containeruser vscode codespace codespaces coder gitpod node nodejs app appuser worker agent sandbox
		jenkins travis circleci gitlab github git actions buildkite buildbot builder build buildd appveyor vsts ci bot ftp www
		wwwroot nginx apache postgres mysql oracle redis hadoop hdfs spark airflow jupyter sagemaker studio lab kaggle colab
		conda mambauser rstudio linuxbrew homebrew pi nonroot daemon bin sys adm wheel staff operator nogroup system service
		deploy dev developer devel ray nvidia model server wsl aistudio ma oai claude openhands zeus wdagutilityaccount
		gradio mlflow streamlit dependabot renovate nemo vllm ollama triton playwright assistant chatgpt kali ctf vcap cdsw sbx iscsi domain none pkg distiller mockbuild mock nixbld swarming chronos owner lenovo dell asus hp pc`}
	// folders are what a home, a scratch area or a web site holds other than people.
	folders = vocabulary{words: `home homes data dataset datasets db cache caches tmp temp log logs output outputs out input inputs result
		results run runs job jobs slurm model models checkpoint checkpoints ckpt weights project projects proj work workspace
		workdir working src source code repo repos lib libs include share local global common software apps opt env envs venv
		conda miniconda anaconda hf huggingface hub torch wandb pip python go java bench benchmark eval evals experiment experiments
		exp train training val backup backups archive file files dir directory folder path to space scratch storage group groups
		team teams new old index main page pages about contact news blog product products list search profile profiles
		settings config help faq support docs doc documents download downloads desktop library image images img static
		assets media video videos css js api view views component components dashboard login logout register signup create
		edit update delete detail details info get set add show current self en zh cn us web site content article articles
		category feed overview welcome header footer banner menu action controller controllers templates template
		fast large small big ssd hdd nvme disk lost found raw imagenet coco llama task tasks upload uploads package packages tool tools script scripts corpus corpora paper papers study target dist site vendor
		modules shard shards embedding embeddings indexes indices features predictions samples metrics figures plots cached scores labels
		tensorboard snapshots sweeps ablations baseline baselines pretrained finetune inference harvest crawl export exports latest judge
		inbox trending notifications recommendations messages orders cart checkout activity explore events services privacy terms
		evaluation evaluations benchmarks generations transcripts pipeline notebook notebooks artifacts reports sandbox release server client backend frontend widgets devices utils test tests and or the of v x`}
)

func standIn(name []byte) bool {
	text := lowered(name)
	return standIns.has(text) || stockAccounts.has(text)
}

// NamesPerson reports whether the name of an account or of its folder could be a person's.
func NamesPerson(name string) bool {
	text := []byte(name)
	if utf8.RuneCountInString(name) < 2 || !utf8.ValidString(name) || standIn(text) || oneOf(name[0], "._-") {
		return false
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && len(name)-dot > 2 && fileExtensions.has(lowered(text[dot+1:])) {
		return false
	}
	if has(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return !containsAny(name, "用户", "目录", "名字", "姓名")
	}
	if len(text) >= 12 && all(text, func(c byte) bool { return isHex(c) || c == '-' }) || len(bytes.Trim(text, "xX")) == 0 {
		return false
	}
	words := wordsOf(text)
	if len(words) > 1 && (words[0] == "your" || words[0] == "my" || words[len(words)-1] == "doe") {
		return false
	}
	for _, word := range words {
		// A letter and a long number is a login at many universities.
		if !ordinary(word) && (len(word) > 1 || len(text) > 5) {
			return true
		}
	}
	return false
}

// ordinary reports whether a word is a known one, or two of them, as "dockeruser" is.
func ordinary(word string) bool {
	// Images call their account "pwuser" or "seluser". Hauser is a surname.
	if strings.HasSuffix(word, "user") && !strings.HasSuffix(word, "auser") && !strings.HasSuffix(word, "euser") {
		return true
	}
	known := func(word string) bool { return standIns.has(word) || stockAccounts.has(word) || folders.has(word) }
	for i := 3; i <= len(word)-4; i++ {
		if known(word[:i]) && known(word[i:]) {
			return true
		}
	}
	return known(word)
}

// likeLogin is stricter than NamesPerson, for the places where a folder is as often a project's.
func likeLogin(name []byte) bool {
	text := string(name)
	if len(text) < 4 || len(text) > 20 || !all(name, func(c byte) bool { return isLower(c) || isDigit(c) || c == '.' }) {
		return false
	}
	if len(name) <= 6 && all(name, isLower) && pronounceable(name) {
		return false
	}
	for i := 4; i <= len(text); i++ {
		if folders.has(text[:i]) || folders.has(text[len(text)-i:]) {
			return false
		}
	}
	return !slices.ContainsFunc(nounEndings[:], func(ending string) bool { return strings.HasSuffix(text, ending) })
}

var nounEndings = [...]string{"tion", "tions", "ment", "ments", "ers", "ies", "ings", "ory", "base", "sets", "check", "kit", "llm", "gpt", "qa", "text", "speech", "pedia"}

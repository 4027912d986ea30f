package app

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/caarlos0/env/v11"

	"petlore/shared/llm"
	"petlore/shared/wechat"
)

const rulesAlone = "rules" // as EXTRACT_MODEL

const minMemoryTokens, maxMemoryTokens = 500, 20_000

// In characters.
const (
	minSecret  = 16
	maxPersona = 1000
)

// Settings are read from the environment. An empty variable counts as unset.
type Settings struct {
	LLM        Endpoint `envPrefix:"LLM_"`
	LLMExtra   string   `env:"LLM_EXTRA_BODY"`
	LLMTools   bool     `env:"LLM_TOOLS"`
	LLMVerdict bool     `env:"LLM_VERDICT" envDefault:"true"`
	LLMVision  bool     `env:"LLM_VISION"`

	Fallback      Endpoint `envPrefix:"FALLBACK_"`
	FallbackExtra string   `env:"FALLBACK_EXTRA_BODY"`

	Embed  Endpoint `envPrefix:"EMBED_"`
	Speech Endpoint `envPrefix:"SPEECH_"`
	WeChat WeChat   `envPrefix:"WECHAT_"`

	PersonaVet     string `env:"PERSONA_VET"`
	PersonaTrainer string `env:"PERSONA_TRAINER"`
	CORSOrigins    string `env:"CORS_ORIGINS"`

	ExtractModel string `env:"EXTRACT_MODEL"` // another model of the LLM endpoint, or "rules"
	MemoryTokens int    `env:"MEMORY_TOKENS"` // the size of a memory block; 0 for the default

	TokenSecret     string        `env:"TOKEN_SECRET"`
	IdentityKey     string        `env:"IDENTITY_KEY"` // TOKEN_SECRET if unset
	DailyModelLimit int           `env:"DAILY_MODEL_LIMIT" envDefault:"200"`
	AnswerTimeout   time.Duration `env:"ANSWER_TIMEOUT" envDefault:"25s"`

	Stack       string `env:"STACK_NAME"`   // begins the names of the tables and functions on AWS
	SecretsPath string `env:"SECRETS_PATH"` // in SSM Parameter Store; /<stack> if unset
}

// Endpoint is an OpenAI-compatible server and a model on it.
type Endpoint struct {
	BaseURL string `env:"BASE_URL"`
	APIKey  string `env:"API_KEY"`
	Model   string `env:"MODEL"`
}

// Environment returns the process's variables in the form ParseSettings takes.
func Environment() map[string]string { return env.ToMap(os.Environ()) }

// ParseSettings reads settings from a set of variables.
func ParseSettings(vars map[string]string) (Settings, error) {
	s, err := env.ParseAsWithOptions[Settings](env.Options{Environment: vars})
	if err != nil {
		return s, fmt.Errorf("settings: %w", err)
	}
	return s, nil
}

// ModelConfig locates the chat model.
func (s Settings) ModelConfig() llm.Config {
	return llm.Config{BaseURL: s.LLM.BaseURL, APIKey: s.LLM.APIKey, Model: s.LLM.Model, ExtraBody: s.LLMExtra, ExtraSetting: "LLM_EXTRA_BODY"}
}

// FallbackConfig locates the second provider's chat model.
func (s Settings) FallbackConfig() llm.Config {
	return llm.Config{BaseURL: s.Fallback.BaseURL, APIKey: s.Fallback.APIKey, Model: s.Fallback.Model, ExtraBody: s.FallbackExtra, ExtraSetting: "FALLBACK_EXTRA_BODY"}
}

// EmbedConfig locates the embedding model.
func (s Settings) EmbedConfig() llm.Config {
	return llm.Config{BaseURL: s.Embed.BaseURL, APIKey: s.Embed.APIKey, Model: s.Embed.Model}
}

// SpeechConfig locates the speech model.
func (s Settings) SpeechConfig() llm.Config {
	return llm.Config{BaseURL: s.Speech.BaseURL, APIKey: s.Speech.APIKey, Model: s.Speech.Model}
}

// WeChatConfig identifies the mini program.
func (s Settings) WeChatConfig() wechat.Config {
	return wechat.Config{AppID: s.WeChat.AppID, Secret: s.WeChat.AppSecret, BaseURL: s.WeChat.BaseURL}
}

// origins lists CORS_ORIGINS, without the slash that an address bar adds.
func (s Settings) origins() (origins []string) {
	for origin := range strings.FieldsSeq(strings.ReplaceAll(s.CORSOrigins, ",", " ")) {
		origins = append(origins, strings.TrimSuffix(origin, "/"))
	}
	return origins
}

// validate catches settings that are half given, which would otherwise quietly
// turn a feature off.
func (s Settings) validate() error {
	errs := []error{s.WeChat.validate()}
	require := func(ok bool, message string) {
		if !ok {
			errs = append(errs, errors.New(message))
		}
	}
	require(len(s.TokenSecret) >= minSecret, fmt.Sprintf("TOKEN_SECRET must have at least %d characters", minSecret))
	require(s.IdentityKey == "" || len(s.IdentityKey) >= minSecret, fmt.Sprintf("IDENTITY_KEY must have at least %d characters", minSecret))
	require((s.LLM.BaseURL == "") == (s.LLM.Model == ""), "set both LLM_BASE_URL and LLM_MODEL, or neither")
	require(s.ExtractModel == "" || s.ExtractModel == rulesAlone || s.LLM.Model != "", "EXTRACT_MODEL needs LLM_BASE_URL and LLM_MODEL")
	require((s.Fallback.BaseURL == "") == (s.Fallback.Model == ""), "set both FALLBACK_BASE_URL and FALLBACK_MODEL, or neither")
	require(s.Fallback.Model == "" || s.LLM.Model != "", "FALLBACK_MODEL needs LLM_BASE_URL and LLM_MODEL")
	require((s.Embed.BaseURL == "") == (s.Embed.Model == ""), "set both EMBED_BASE_URL and EMBED_MODEL, or neither")
	require((s.Speech.BaseURL == "") == (s.Speech.Model == ""), "set both SPEECH_BASE_URL and SPEECH_MODEL, or neither")
	require(!s.LLMVision || s.LLM.Model != "", "LLM_VISION needs LLM_BASE_URL and LLM_MODEL")
	require(s.DailyModelLimit >= 0, "DAILY_MODEL_LIMIT must not be negative")
	require(s.MemoryTokens == 0 || s.MemoryTokens >= minMemoryTokens && s.MemoryTokens <= maxMemoryTokens,
		fmt.Sprintf("MEMORY_TOKENS must be from %d to %d", minMemoryTokens, maxMemoryTokens))
	require(s.AnswerTimeout > 0, "ANSWER_TIMEOUT must be positive")
	require(max(utf8.RuneCountInString(s.PersonaVet), utf8.RuneCountInString(s.PersonaTrainer)) <= maxPersona,
		fmt.Sprintf("PERSONA_VET and PERSONA_TRAINER may have %d characters each", maxPersona))
	for _, origin := range s.origins() {
		u, err := url.Parse(origin)
		require(origin == "*" || err == nil && u.Host != "" && strings.EqualFold(origin, u.Scheme+"://"+u.Host),
			fmt.Sprintf("CORS_ORIGINS: %.80q is not an origin such as https://app.example.com", origin))
	}
	return errors.Join(errs...)
}

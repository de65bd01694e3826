package embedding

import (
	"errors"
	"strings"

	"porthole/internal/base/config"
)

// Config chooses the model and says where its parts are.
type Config struct {
	Ranker   Ranker `env:"PORTHOLE_RANKER" default:"auto" secret:"true" help:"What ranks passages beside their words: auto (the built-in English model, if it is there), off, or an OpenAI-compatible embeddings server, such as http://127.0.0.1:11434/v1."`
	Model    string `env:"PORTHOLE_RANKER_MODEL" help:"The model to ask that server for. Ollama needs it; a server of one model does not."`
	Key      string `env:"PORTHOLE_RANKER_API_KEY" secret:"true" help:"That server's key, if it has one."`
	ModelDir string `env:"PORTHOLE_MODEL_DIR" help:"Folder that holds the built-in model's folder; by default models in PORTHOLE_DATA_DIR."`
	Runtime  string `env:"PORTHOLE_ONNXRUNTIME" help:"The ONNX Runtime library, or its folder, if it is not where the system keeps libraries."`

	Hub config.Base `env:"HF_ENDPOINT" default:"https://huggingface.co" secret:"true" help:"The hub, or a mirror of it, from which porthole model pull downloads. Nothing else contacts it."`
}

// Ranker is Auto, Off or a server's address.
type Ranker string

// The rankers that are no address.
const (
	Auto Ranker = "auto"
	Off  Ranker = "off"
)

// UnmarshalText reads a ranker.
func (r *Ranker) UnmarshalText(text []byte) error {
	var address config.Base
	switch on, isBool := config.ParseBool(string(text)); {
	case on, strings.EqualFold(string(text), string(Auto)):
		*r = Auto
	case isBool:
		*r = Off
	case address.UnmarshalText(text) == nil:
		*r = Ranker(address)
	default:
		return errors.New("auto, off, or an address that begins with http:// or https:// and has no query")
	}
	return nil
}

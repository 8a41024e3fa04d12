# /// script
# requires-python = ">=3.10"
# dependencies = ["gguf>=0.17,<1", "huggingface-hub", "ml-dtypes", "numpy", "safetensors"]
# ///
"""Downloads a SmolLM2 model and writes it as 8-bit GGUF: to_gguf.py REPOSITORY OUTPUT.

conda-forge's llama.cpp comes without its own converter, which also needs PyTorch.
"""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open


def write_settings(out, config):
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])


def write_tokenizer(out, tokenizer, template):
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    out.add_add_bos_token(False)
    out.add_chat_template(template)


def write_weights(out, weights, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for source in weights.keys():
        tensor = weights.get_tensor(source).astype(np.float32)
        if "q_proj" in source or "k_proj" in source:
            # llama.cpp rotates neighbouring pairs, where the original rotates a head's two halves.
            tensor = tensor.reshape(-1, 2, head_size // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        out.add_tensor(names.get_name(source, try_suffixes=(".weight",)), gguf.quantize(tensor, kind), raw_dtype=kind)


def convert(repository, output, folder):
    def download(name):
        return hf_hub_download(repository, name, local_dir=folder)

    def read(name):
        return json.loads(Path(download(name)).read_text(encoding="utf-8"))

    config = read("config.json")
    out = gguf.GGUFWriter(output, "llama")
    write_settings(out, config)
    write_tokenizer(out, read("tokenizer.json"), read("tokenizer_config.json")["chat_template"])
    with safe_open(download("model.safetensors"), "numpy") as weights:
        write_weights(out, weights, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        convert(*sys.argv[1:], folder)
